#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/render/shells.hpp"
#include "server/safety/approval.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {
namespace {

using shell_registry::OpenRequest;
using shell_registry::Registry;

struct CreateArguments : OpenRequest, shell_registry::Size {};

void open_shell(Context context, OpenRequest request, const mcp::ToolCall& call) {
  if (const auto& refusal = context.workspace.refusal()) return call.fail(*refusal);
  const auto render = [&renderer = context.renderer](const auto& shell) { return renderer.created(shell); };
  context.registry.open(std::move(request), forward<shell_registry::ShellInfo>(context, call, render));
}

void create(Context context, CreateArguments arguments, const mcp::ToolCall& call) {
  arguments.size = {.cols = arguments.cols, .rows = arguments.rows};
  Hazard hazard;
  for (const auto& entry : arguments.environment) {
    const auto equals = entry.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw mcp::BadArgument("Each entry of env must be NAME=value.");
    if (!hazard) hazard = find_hazard(std::string_view(entry).substr(equals + 1));
  }
  // A variable such as PROMPT_COMMAND, or a program of the caller's choice, runs code just as a command does.
  const bool known_program =
      !arguments.program || std::ranges::count(Registry::supported_shells(), *arguments.program) > 0;
  if ((known_program && arguments.environment.empty()) || !needs_approval(context.confirm, hazard)) {
    return open_shell(context, std::move(arguments), call);
  }
  const auto variables = base::join(arguments.environment, "\n");
  const auto copied = arguments.from ? std::optional("that of " + *arguments.from) : std::nullopt;
  Question question{.facts = {"Program: " + arguments.program.value_or(copied.value_or("the default shell")),
                              "Directory: " + arguments.directory.value_or(
                                                  copied.value_or(context.workspace.folders().front()))},
                    .ask = variables.empty() ? "Start this shell?" : "Start a shell with these variables?",
                    .subject = variables,
                    .hazard = hazard};
  if (copied) question.facts.push_back("State: " + *copied);
  after_approval(context, call, question, [=] { open_shell(context, arguments, call); });
}

mcp::Parameter dimension(std::string_view name, const std::string& what, int usual, int most) {
  return {.name = name,
          .description = what + ". Default " + std::to_string(usual) + ".",
          .minimum = 2,
          .maximum = most};
}

}  // namespace

mcp::Tool create_shell(Context context) {
  const shell_registry::Size usual;
  return mcp::bind_tool<CreateArguments>(
      {.name = "create_shell",
       .title = "Open a shell",
       .description = "Open a separate shell, used only by shellId. Not needed to run commands.",
       .annotations = {.destructive = false, .open_world = false},
       .output_schema = shell_schema()},
      {{&CreateArguments::name, {"name", "Works as its shellId."}},
       {&CreateArguments::from, {"from", "A shell whose state to copy, even a crashed or cleaned-up one."}},
       {&CreateArguments::via, {"via", "Open it where this command leads, such as ssh HOST."}},
       {&CreateArguments::program,
        {"shell", base::join(Registry::supported_shells()) + ", or a path to one."}},
       {&CreateArguments::directory, {"cwd", "Default: the workspace."}},
       {&CreateArguments::environment, {"env", "Each NAME=value."}},
       {&CreateArguments::no_rc, {"noRc", "Skip profile and rc files."}},
       {&CreateArguments::cols,
        dimension("cols", "Width", usual.cols, shell_registry::max_offered_size.cols)},
       {&CreateArguments::rows,
        dimension("rows", "Height", usual.rows, shell_registry::max_offered_size.rows)}},
      std::bind_front(create, context));
}

}  // namespace server
