#include <nlohmann/json.hpp>

#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {

mcp::Tool list_active_shells(Context context) {
  return mcp::bind_tool<NoArguments>(
      {.name = "list_active_shells",
       .title = "List the shells",
       .description =
           "List the shells, each with its directory, command and status: idle, busy, waiting-for-input "
           "or crashed.",
       .annotations = {.read_only = true, .destructive = false, .idempotent = true, .open_world = false},
       .output_schema =
           R"({"type": "object", "required": ["shells"], "properties": {)" + shells_properties() + "}}"},
      {}, [context](NoArguments, const mcp::ToolCall& call) {
        std::string text;
        mcp::Json fields;
        add_shells(context.registry.list(), context.registry.config().max_shells, text, fields);
        call.reply(std::move(text), std::move(fields));
      });
}

}  // namespace server
