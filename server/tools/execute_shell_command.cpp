#include <algorithm>
#include <iterator>

#include "base/strings.hpp"
#include "server/render/instructions.hpp"
#include "server/safety/rules.hpp"
#include "server/tools/approval.hpp"
#include "server/tools/restoring.hpp"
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

Notes ignored_arguments(const ExecuteRequest& request) {
  Notes notes;
  if (request.background) {
    constexpr std::string_view reason = "a background command has no timeout";
    // With waitFor, timeoutSeconds bounds the wait for a match.
    if (request.timeout && !request.wait_for) notes.push_back(ignored_note("timeoutSeconds", reason));
    if (request.on_timeout) notes.push_back(ignored_note("onTimeout", reason));
    if (request.interactive) notes.push_back(ignored_note("interactive", reason));
  } else if (request.interactive && request.timeout && request.on_timeout) {
    notes.push_back(ignored_note("interactive", "it only sets defaults for timeoutSeconds and onTimeout"));
  }
  if (request.silence && request.max_chars)
    notes.push_back(ignored_note("maxOutputChars", "silenceOutput returns no output"));
  return notes;
}

void start_command(const Context& context, ExecuteRequest request, const mcp::ToolCall& call,
                   const Hazard& hazard) {
  if (const auto& refusal = context.workspace.refusal(); refusal && !request.shell)
    return call.fail(*refusal);
  Restoring restoring(context);
  std::string as_written = request.command;
  restoring.in_script(request.command);
  if (restoring.refuse(call)) return;
  if (request.command != as_written) request.as_written = std::move(as_written);
  Remarks remarks{.started_in_background = request.background,
                  .warnings = hazard_notes(hazard),
                  .notes = restoring.notes()};
  std::ranges::move(ignored_arguments(request), std::back_inserter(remarks.notes));
  auto forwarded = forward_command(context, call, std::move(remarks));
  allow_task(context, call, forwarded, request.timeout, context.registry.config().max_wait);
  context.registry.execute(std::move(request), std::move(forwarded));
}

void ask_and_start(const Context& context, ExecuteRequest request, const mcp::ToolCall& call,
                   const Hazard& hazard) {
  const auto destination = locate(context, call, request.shell, request.directory);
  if (!destination) return;
  // Other calls may change the shell's directory before the person answers, so pin it here.
  if (!destination->directory.empty()) request.directory = destination->directory;
  Question question{.subject = request.command,
                    .ask = "Run this command?",
                    .facts = {"Directory: " + request.directory.value_or("wherever --via leads")},
                    .hazard = hazard};
  if (destination->inside) question.facts.push_back("On: " + *destination->inside);
  if (request.shell) question.facts.push_back("Shell: " + *request.shell);
  after_approval(context, call, std::move(question), [=] { start_command(context, request, call, hazard); });
}

/// The inner shell's directory is unknown until that shell has been entered. So the person is shown the
/// command that leads there, and the approval holds only while that command still runs.
void ask_and_start_inside(const Context& context, const ExecuteRequest& request, const mcp::ToolCall& call,
                          const Hazard& hazard) {
  const auto destination = locate(context, call, request.shell);
  if (!destination) return;
  Question question{
      .subject = request.command,
      .ask = "Run this command in another shell?",
      .facts = {"Inside: " + running_command(*destination), "Shell: " + request.shell.value_or("")},
      .hazard = hazard};
  if (request.directory) question.facts.push_back("Directory: " + *request.directory);
  after_approval(context, call, std::move(question), [=] {
    const auto now = locate(context, call, request.shell);
    if (!now) return;
    if (now->command == destination->command) return start_command(context, request, call, hazard);
    call.fail("Nothing ran: the shell moved on while the user was asked. Call read_shell_output.");
  });
}

void execute(const Context& context, ExecuteRequest request, const mcp::ToolCall& call) {
  limit_output(request.max_chars);
  if (refuse_if_denied(context, call, request.command)) return;
  if (!restore_directory(context, call, request.directory)) return;
  if (const auto error = context.registry.settle_place(request)) return context.fail(call, *error);
  const Hazard hazard = find_hazard(request.command);
  if (!needs_approval(context.confirm, hazard) || context.rules.allows(request.command))
    return start_command(context, std::move(request), call, hazard);
  if (request.inside == true) return ask_and_start_inside(context, request, call, hazard);
  ask_and_start(context, std::move(request), call, hazard);
}

std::string execute_description(const shell_registry::Config& config) {
  std::string text =
      "Run a command or script in a persistent shell: directory, variables and functions carry over. Returns "
      "when it ends, times out or waits for input. No call blocks over " +
      base::seconds_text(config.max_wait) + " s.";
  // The server's instructions say this too, but not every client shows them to the model.
  text += language_text(config);
  if (config.idle_timeout == mcp::Duration::zero()) return text;
  return text + " A shell idle for " + base::seconds_text(config.idle_timeout) +
         " s is closed, but its state and output are kept.";
}

}  // namespace

mcp::Tool execute_shell_command(const Context& context) {
  const auto& config = context.registry.config();
  const std::string on_timeout = config.on_timeout == OnTimeout::interrupt ? "interrupt" : "continue";
  const bool is_for_programs = context.renderer.sends_fields();
  return mcp::bind_tool<ExecuteRequest>(
      {.name = "execute_shell_command",
       .title = "Run a command",
       .description = execute_description(config),
       .output_schema = command_schema(),
       .aliases = {"execute_shell_command_code"}},
      {{&ExecuteRequest::command, {.name = "command", .required = true}},
       {&ExecuteRequest::shell, {"shellId", "Id or name. Omit to use the current shell."}},
       {&ExecuteRequest::directory, {"cwd", "Go there first, and stay."}},
       {&ExecuteRequest::interactive,
        {.name = "interactive",
         .description =
             "Wait up to " + base::seconds_text(config.interactive_timeout) + " s, then leave it running.",
         .is_listed = is_for_programs}},
       {&ExecuteRequest::background,
        {"background",
         "Return once it has begun, or with waitFor once that matches. Never stopped for time. Its shell "
         "stays busy, and later commands get a copy."}},
       {&ExecuteRequest::timeout,
        {.name = "timeoutSeconds",
         .description = "How long to wait. Default " + base::seconds_text(config.timeout) + ".",
         .minimum = 0.001}},
       {&ExecuteRequest::on_timeout,
        {.name = "onTimeout",
         .description = "Stop it, or leave it running. Default " + on_timeout + ".",
         .choices = {"interrupt", "continue"}}},
       {&ExecuteRequest::wait_for, {"waitFor", "RE2: return early if a line matches. The command runs on."}},
       {&ExecuteRequest::tty, {"tty", "false: no terminal and empty stdin, as in CI."}},
       {&ExecuteRequest::inside,
        {"inside",
         "Run it in the ssh, docker or sudo shell at a prompt in shellId. Without shellId: true for the last "
         "such shell, false for this machine."}},
       {&ExecuteRequest::silence,
        {.name = "silenceOutput",
         .description = "Return no output, but keep it.",
         .is_listed = is_for_programs}},
       {&ExecuteRequest::max_chars, max_chars_parameter(config.max_output_chars)}},
      in_conversation(context, execute));
}

}  // namespace server
