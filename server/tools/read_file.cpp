#include <algorithm>

#include "base/quoting.hpp"
#include "server/limits.hpp"
#include "server/tools/conversations.hpp"
#include "server/tools/file_support.hpp"
#include "server/tools/service.hpp"

namespace server {

mcp::Tool read_file(const Context& client) {
  using shell_registry::ReadFileRequest;
  return mcp::bind_tool<ReadFileRequest>(
      {.name = "read_file",
       .title = "Read a file",
       .description = "Get a file's exact text, or an image, on a shell's machine.",
       .annotations = {.read_only = true, .destructive = false, .open_world = false},
       .output_schema = file_schema(R"("content": {"type": "string"}, "totalLines": {"type": "integer"},
         "nextLine": {"type": "integer"}, "mimeType": {"type": "string"}, "bytes": {"type": "integer"})")},
      with_file_parameters<ReadFileRequest>(
          {{&ReadFileRequest::from_line, {.name = "fromLine", .description = "From 1.", .minimum = 0}},
           {&ReadFileRequest::max_lines, {.name = "maxLines", .minimum = 1}},
           {&ReadFileRequest::max_chars, max_chars_parameter(ReadFileRequest().max_chars)}}),
      in_conversation(client, [](const Context& context, ReadFileRequest request, const mcp::ToolCall& call) {
        // A model that counts from 0 means the first line too.
        request.from_line = std::max<std::uint64_t>(request.from_line, 1);
        request.max_chars = std::min(request.max_chars, limits::output_chars);
        std::string label = "read_file " + base::shell_word(request.path);
        use_file(context, call, {std::move(label), std::move(request)});
      }));
}

}  // namespace server
