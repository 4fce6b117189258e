#include "server/render/shells.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {

mcp::Tool list_active_shells(const Context& client) {
  return mcp::bind_tool<NoArguments>(
      {.name = "list_active_shells",
       .title = "List the shells",
       .description = "List the shells, with their status and directory.",
       .annotations = {.read_only = true, .destructive = false, .idempotent = true, .open_world = false},
       .output_schema =
           R"({"type": "object", "required": ["shells"], "properties": {)" + shells_properties() + "}}",
       .needs_roots = false},
      {}, in_conversation(client, [](const Context& context, NoArguments, const mcp::ToolCall& call) {
        if (context.membership != nullptr) context.membership->on_listed();
        Reply reply;
        add_shells(reply, context.registry.list(), context.registry.config().max_shells);
        context.reply(call, std::move(reply));
      }));
}

}  // namespace server
