#include <algorithm>
#include <iterator>

#include "base/strings.hpp"
#include "server/safety/approval.hpp"
#include "server/tools/ignored_arguments.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

using shell_registry::ExecuteRequest;
using shell_registry::OnTimeout;

template <>
struct mcp::Codec<OnTimeout> {
  static constexpr Type type = Type::string;
  static OnTimeout decode(const Value& value) {
    return std::get<std::string>(value) == "continue" ? OnTimeout::keep_running : OnTimeout::interrupt;
  }
};

namespace server {
namespace {

void start_command(Context context, ExecuteRequest request, const mcp::ToolCall& call, Hazard hazard) {
  if (const auto& refusal = context.workspace.refusal(); refusal && !request.shell)
    return call.fail(*refusal);
  Remarks remarks{.shell = request.shell ? Remarks::Shell::named : Remarks::Shell::current,
                  .started_in_background = request.background,
                  .notes = hazard_notes(hazard)};
  std::ranges::move(ignored_arguments(request), std::back_inserter(remarks.notes));
  context.registry.execute(std::move(request), forward_command(context, call, std::move(remarks)));
}

void execute(Context context, ExecuteRequest request, const mcp::ToolCall& call) {
  limit_output(request.max_chars);
  const Hazard hazard = find_hazard(request.command);
  if (!needs_approval(context.confirm, hazard))
    return start_command(context, std::move(request), call, hazard);

  const auto destination = locate(context, call, request.shell, request.directory);
  if (!destination) return;
  // Other calls may change the shell's directory before the person answers, so pin it here.
  request.directory = destination->directory;
  Question question{.facts = {"Directory: " + destination->directory},
                    .ask = "Run this command?",
                    .subject = request.command,
                    .hazard = hazard};
  if (request.shell) question.facts.push_back("Shell: " + *request.shell);
  after_approval(context, call, question, [=] { start_command(context, request, call, hazard); });
}

}  // namespace

mcp::Tool execute_shell_command(Context context) {
  const auto& config = context.registry.config();
  const std::string on_timeout = config.on_timeout == OnTimeout::interrupt ? "interrupt" : "continue";
  return mcp::bind_tool<ExecuteRequest>(
      {.name = "execute_shell_command",
       .title = "Run a command",
       .description =
           "Run a command or script in a persistent shell, and get its output and exit code. The "
           "directory and variables carry over to the next call. Returns when it ends, times out, or "
           "waits for input (then call send_input_to_shell).",
       .output_schema = command_schema(),
       .aliases = {"execute_shell_command_code"}},
      {{&ExecuteRequest::command, {.name = "command", .description = "One line or many.", .required = true}},
       {&ExecuteRequest::shell,
        {"shellId", "Id or name of an open shell. Omit to use or open the current one."}},
       {&ExecuteRequest::directory, {"cwd", "Change to this directory first; the shell stays there."}},
       {&ExecuteRequest::interactive,
        {"interactive",
         "Wait up to " + base::seconds_text(config.interactive_timeout) + " s, then leave it running."}},
       {&ExecuteRequest::background,
        {"background", "For servers and watchers: return at once, or when waitFor matches. No timeout."}},
       {&ExecuteRequest::timeout,
        {.name = "timeoutSeconds",
         .description = "Default " + base::seconds_text(config.timeout) + ". Raise it for builds and tests.",
         .minimum = 0.001}},
       {&ExecuteRequest::on_timeout,
        {.name = "onTimeout",
         .description = "Stop the command, or leave it running. Default " + on_timeout + ".",
         .choices = {"interrupt", "continue"}}},
       {&ExecuteRequest::wait_for,
        {"waitFor", "RE2 pattern: return when a line matches, and leave it running."}},
       {&ExecuteRequest::tty, {"tty", "false: no terminal and empty stdin, as in CI."}},
       {&ExecuteRequest::silence,
        {"silenceOutput", "Return no output; read_shell_output can still page it."}},
       {&ExecuteRequest::max_chars, max_chars_parameter(config)}},
      std::bind_front(execute, context));
}

}  // namespace server
