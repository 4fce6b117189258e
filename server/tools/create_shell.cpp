#include <algorithm>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/dialog/dialogs.hpp"
#include "server/limits.hpp"
#include "server/render/advice.hpp"
#include "server/render/shells.hpp"
#include "server/safety/rules.hpp"
#include "server/tools/approval.hpp"
#include "server/tools/restoring.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {
namespace {

using shell_registry::OpenRequest;
using shell_registry::Registry;

struct CreateArguments : OpenRequest, shell_registry::Size {};

/// Whether a shell may run the value of this `env` entry, as it does with PROMPT_COMMAND and `PS1=$(...)`.
bool holds_commands(std::string_view entry) {
  return base::take_until(entry, '=').ends_with("COMMAND") || entry.find("$(") != std::string_view::npos ||
         entry.find('`') != std::string_view::npos;
}

void open_shell(const Context& context, OpenRequest request, const mcp::ToolCall& call) {
  if (const auto& refusal = context.workspace.refusal()) return call.fail(*refusal);
  Restoring restoring(context);
  if (request.directory) restoring.in_data(*request.directory);
  if (request.via) restoring.in_script(*request.via);
  for (std::string& entry : request.environment)
    holds_commands(entry) ? restoring.in_script(entry) : restoring.in_data(entry);
  if (restoring.refuse(call)) return;
  Notes notes = restoring.notes();
  if (!request.sandboxed && context.registry.config().sandbox)
    notes.emplace_back(
        "The server's own sandbox holds in this shell. Only the user can lift that one, in the server's "
        "options.");
  if (request.name && context.membership != nullptr) context.membership->on_named(*request.name);
  const auto render = [context, notes](const auto& shell) {
    Reply reply = context.renderer.created(shell);
    if (shell.secret) reply.add_notes({password_advice(shell.id, context.dialogs.available())});
    reply.add_notes(notes);
    return reply;
  };
  context.registry.open(std::move(request), forward<shell_registry::ShellInfo>(context, call, render));
}

std::string_view value_of(std::string_view entry) {
  return entry.substr(entry.find('=') + 1);
}

bool is_denied(const Context& context, const OpenRequest& request, const mcp::ToolCall& call) {
  const auto denied = [&](std::string_view script) { return refuse_if_denied(context, call, script); };
  return (request.via && denied(*request.via)) ||
         (request.program && denied(base::shell_word(*request.program))) ||
         std::ranges::any_of(request.environment, [&](const std::string& entry) {
           return holds_commands(entry) && denied(value_of(entry));
         });
}

Hazard opening_hazard(const OpenRequest& request) {
  Hazard hazard = request.via ? find_hazard(*request.via) : Hazard();
  for (const auto& entry : request.environment) {
    if (!hazard) hazard = find_hazard(value_of(entry));
  }
  return hazard;
}

bool leaves_sandbox(const Context& context, const OpenRequest& request) {
  return context.sandbox && !request.sandboxed;
}

/// A launcher, a program of the caller's choice, or a variable runs code just as a command does. A launcher
/// or a program could also alter every later command, so the person is asked about those even if they look
/// harmless.
bool opening_needs_approval(const Context& context, const OpenRequest& request) {
  if (leaves_sandbox(context, request)) return true;
  if (context.confirm == Confirm::never) return false;
  if (request.program && std::ranges::count(Registry::supported_shells(), *request.program) == 0) return true;
  if (request.via && !context.rules.allows(*request.via)) return true;
  return !request.environment.empty() && needs_approval(context.confirm, opening_hazard(request));
}

Question opening_question(const Context& context, const OpenRequest& request) {
  std::vector<std::string> lines;
  if (request.via) lines.push_back(*request.via);
  if (request.program) lines.push_back(*request.program);
  lines.insert(lines.end(), request.environment.begin(), request.environment.end());
  const std::string usual_directory = request.from  ? "that of " + *request.from
                                      : request.via ? "wherever the command leads"
                                                    : context.workspace.folders().front().string();
  Question question{.subject = base::join(lines, "\n"),
                    .ask = request.via       ? "Open a shell through this command?"
                           : request.program ? "Start this program as a shell?"
                                             : "Start a shell with these variables?",
                    .facts = {"Directory: " + request.directory.value_or(usual_directory)},
                    .hazard = opening_hazard(request)};
  if (leaves_sandbox(context, request)) {
    if (lines.empty()) question.subject = "create_shell with sandbox: false";
    question.ask = "Open this shell outside the sandbox?";
    question.facts.emplace_back("Every later command in it can use your files and the network.");
  }
  if (request.from) question.facts.push_back("State: that of " + *request.from);
  return question;
}

void create(const Context& context, CreateArguments arguments, const mcp::ToolCall& call) {
  arguments.size = {.cols = arguments.cols, .rows = arguments.rows};
  for (const auto& entry : arguments.environment) {
    const auto equals = entry.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw mcp::BadArgument("Each entry of env must be NAME=value.");
  }
  if (is_denied(context, arguments, call)) return;
  if (!opening_needs_approval(context, arguments)) return open_shell(context, std::move(arguments), call);
  after_approval(context, call, opening_question(context, arguments),
                 [=] { open_shell(context, arguments, call); });
}

mcp::Parameter dimension(const Context& context, std::string_view name, const std::string& what, int usual,
                         int most) {
  return {.name = name,
          .description = what + ". Default " + std::to_string(usual) + ".",
          .minimum = 2,
          .maximum = most,
          .is_listed = context.renderer.sends_fields()};
}

}  // namespace

mcp::Tool create_shell(const Context& context) {
  const shell_registry::Size usual;
  return mcp::bind_tool<CreateArguments>(
      {.name = "create_shell",
       .title = "Open a shell",
       .description = "Open a separate shell, used only by shellId. Not needed to run commands.",
       .output_schema = shell_schema()},
      {{&CreateArguments::name, {"name", "Works as its shellId."}},
       {&CreateArguments::from, {"from", "A shell whose state to copy, even an ended one."}},
       {&CreateArguments::via, {"via", "Open it where this command leads, such as ssh HOST."}},
       {&CreateArguments::program,
        {"shell", base::join(Registry::supported_shells()) + ", or a path to one."}},
       {&CreateArguments::directory, {"cwd", "Default: the workspace."}},
       {&CreateArguments::environment, {"env", "Each NAME=value."}},
       {&CreateArguments::no_rc, {"noRc", "Skip profile and rc files."}},
       {&CreateArguments::sandboxed, {"sandbox", "false: outside the client's sandbox, if the user agrees."}},
       {&CreateArguments::cols,
        dimension(context, "cols", "Width", usual.cols, shell_registry::max_offered_size.cols)},
       {&CreateArguments::rows,
        dimension(context, "rows", "Height", usual.rows, shell_registry::max_offered_size.rows)}},
      in_conversation(context, create));
}

}  // namespace server
