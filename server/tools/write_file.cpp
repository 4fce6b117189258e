#include "base/quoting.hpp"
#include "server/tools/conversations.hpp"
#include "server/tools/file_support.hpp"
#include "server/tools/service.hpp"

namespace server {

mcp::Tool write_file(const Context& client) {
  using shell_registry::WriteFileRequest;
  return mcp::bind_tool<WriteFileRequest>(
      {.name = "write_file",
       .title = "Write a file",
       .description = "Create or replace a file, and make its folders.",
       .annotations = {.idempotent = true, .open_world = false},
       .output_schema = file_schema(R"("bytes": {"type": "integer"}, "created": {"type": "boolean"})")},
      with_file_parameters<WriteFileRequest>(
          {{&WriteFileRequest::content, {.name = "content", .required = true, .may_be_empty = true}}}),
      in_conversation(client,
                      [](const Context& context, WriteFileRequest request, const mcp::ToolCall& call) {
                        std::string label = "write_file " + base::shell_word(request.path);
                        use_file(context, call, {std::move(label), std::move(request)});
                      }));
}

}  // namespace server
