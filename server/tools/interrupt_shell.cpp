#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {

mcp::Tool interrupt_shell(const Context& client) {
  return mcp::bind_tool<ShellArgument>(
      {.name = "interrupt_shell",
       .title = "Stop a command",
       .description = "End the running command, even a REPL. The shell keeps its state.",
       .annotations = {.idempotent = true, .open_world = false},
       .output_schema = command_schema(),
       .needs_roots = false},
      {{&ShellArgument::shell, shell_id_parameter()}},
      in_conversation(client,
                      [](const Context& context, const ShellArgument& arguments, const mcp::ToolCall& call) {
                        context.registry.interrupt(arguments.shell, forward_command(context, call));
                      }));
}

}  // namespace server
