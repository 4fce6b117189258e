#include <limits>

#include "base/strings.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {
namespace {

using shell_registry::ReadRequest;

Notes ignored_arguments(const ReadRequest& request) {
  Notes notes;
  if (request.context > 0 && !request.grep) notes.push_back(ignored_note("context", "it needs grep"));
  if (request.wait_for && request.shell.empty())
    notes.push_back(ignored_note("waitFor", "a match ends the wait only if shellId is given"));
  return notes;
}

void read_output(const Context& context, ReadRequest request, const mcp::ToolCall& call) {
  if (request.command_id && request.shell.empty())
    throw mcp::BadArgument("commandId needs shellId, since commands count from 1 in each shell.");
  // A model that counts from 0 means the first line too.
  if (request.from_line == 0) request.from_line = 1;
  limit_output(request.max_chars);
  auto forwarded =
      forward_command(context, call,
                      {.shell = request.shell.empty() ? Remarks::Shell::any : Remarks::Shell::named,
                       .asked_for_screen = request.screen,
                       .notes = ignored_arguments(request)});
  allow_task(context, call, forwarded, request.timeout, mcp::Duration::zero());
  context.registry.read(std::move(request), std::move(forwarded));
}

}  // namespace

mcp::Tool read_shell_output(const Context& context) {
  const auto& config = context.registry.config();
  return mcp::bind_tool<ReadRequest>(
      {.name = "read_shell_output",
       .title = "Read a command's output",
       .description = "Get a command's status and new output. fromLine or grep reads any part again. Without "
                      "shellId, waits for whichever command ends or asks first.",
       .annotations = {.read_only = true, .destructive = false, .open_world = false},
       .output_schema = command_schema(),
       .needs_roots = false},
      {{&ReadRequest::shell, {"shellId"}},
       {&ReadRequest::command_id,
        {.name = "commandId",
         .description = "Default: the latest.",
         .minimum = 1,
         .maximum = std::numeric_limits<int>::max()}},
       {&ReadRequest::from_line, {"fromLine", "First line, from 1; negative counts from the end."}},
       {&ReadRequest::max_lines, {.name = "maxLines", .minimum = 1}},
       {&ReadRequest::grep, {"grep", "RE2: return matching lines as N:text."}},
       {&ReadRequest::context,
        {.name = "context", .description = "Lines around each match, as N-text.", .minimum = 0}},
       {&ReadRequest::screen, {"screen", "Also return the visible screen."}},
       {&ReadRequest::wait_for, {"waitFor", "RE2: wait until a new line matches."}},
       {&ReadRequest::timeout,
        {.name = "timeoutSeconds",
         .description = "Wait for the end, a prompt or a match. Default 0; " +
                        base::seconds_text(config.interactive_timeout) + " with waitFor or no shellId.",
         .minimum = 0}},
       {&ReadRequest::max_chars, max_chars_parameter(config.max_output_chars)}},
      in_conversation(context, read_output));
}

}  // namespace server
