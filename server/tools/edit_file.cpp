#include "base/quoting.hpp"
#include "server/tools/conversations.hpp"
#include "server/tools/file_support.hpp"
#include "server/tools/service.hpp"

namespace server {

mcp::Tool edit_file(const Context& client) {
  using shell_registry::EditFileRequest;
  return mcp::bind_tool<EditFileRequest>(
      {.name = "edit_file",
       .title = "Edit a file",
       .description = "Replace exact text in a file.",
       .annotations = {.open_world = false},
       .output_schema = file_schema(R"("replacements": {"type": "integer"})")},
      with_file_parameters<EditFileRequest>(
          {{&EditFileRequest::old_text,
            {.name = "old", .description = "Must occur exactly once.", .required = true}},
           {&EditFileRequest::new_text, {.name = "new", .required = true, .may_be_empty = true}},
           {&EditFileRequest::all, {"all", "Replace every occurrence."}}}),
      in_conversation(client, [](const Context& context, EditFileRequest request, const mcp::ToolCall& call) {
        std::string label = "edit_file " + base::shell_word(request.path);
        use_file(context, call, {std::move(label), std::move(request)});
      }));
}

}  // namespace server
