#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {

mcp::Tool close_shell(const Context& client) {
  return mcp::bind_tool<ShellArgument>(
      {.name = "close_shell",
       .title = "Close a shell",
       .description = "Close a shell, ending its processes (but for nohup jobs) and discarding its output.",
       .annotations = {.idempotent = true, .open_world = false},
       .output_schema =
           R"({"type": "object", "required": ["shellId"], "properties": {"shellId": {"type": "string"}}})",
       .needs_roots = false},
      {{&ShellArgument::shell, shell_id_parameter()}},
      in_conversation(client, [](const Context& context, const ShellArgument& arguments,
                                 const mcp::ToolCall& call) {
        const auto render = [left = context.registry.lasting_jobs(arguments.shell)](const std::string& id) {
          Reply reply{"Closed " + id + ".", {{"shellId", id}}};
          if (!left.empty()) reply.add_notes({lasting_jobs_note(left)});
          return reply;
        };
        context.registry.close(arguments.shell, forward<std::string>(context, call, render));
      }));
}

}  // namespace server
