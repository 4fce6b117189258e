#include <limits>

#include "base/strings.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {

mcp::Tool read_shell_output(Context context) {
  using shell_registry::ReadRequest;
  const auto& config = context.registry.config();
  return mcp::bind_tool<ReadRequest>(
      {.name = "read_shell_output",
       .title = "Read a command's output",
       .description =
           "Get a command's status and its new output, waiting for it if asked. With fromLine or grep, "
           "read any part of its output again.",
       .annotations = {.read_only = true, .destructive = false, .open_world = false},
       .output_schema = command_schema()},
      {{&ReadRequest::shell, shell_id_parameter()},
       {&ReadRequest::command_id,
        {.name = "commandId",
         .description = "Default: the shell's latest.",
         .minimum = 1,
         .maximum = std::numeric_limits<int>::max()}},
       {&ReadRequest::from_line, {"fromLine", "First line, from 1; negative counts from the end."}},
       {&ReadRequest::max_lines, {.name = "maxLines", .description = "Most lines to return.", .minimum = 1}},
       {&ReadRequest::grep, {"grep", "RE2 pattern: return matching lines as N:text."}},
       {&ReadRequest::screen, {"screen", "Also return the visible screen."}},
       {&ReadRequest::wait_for, {"waitFor", "RE2 pattern: wait until a new line matches."}},
       {&ReadRequest::timeout,
        {.name = "timeoutSeconds",
         .description = "Wait this long for the end, a prompt or a match. Default 0; " +
                        base::seconds_text(config.interactive_timeout) + " with waitFor.",
         .minimum = 0}},
       {&ReadRequest::max_chars, max_chars_parameter(config)}},
      [context](ReadRequest request, const mcp::ToolCall& call) {
        if (request.from_line == 0) request.from_line = 1;  // Whoever counts from 0 means the first line too.
        limit_output(request.max_chars);
        context.registry.read(std::move(request), forward_command(call));
      });
}

}  // namespace server
