#pragma once

// What the four file tools share.

#include <string>
#include <string_view>
#include <vector>

#include "server/tools/tool_support.hpp"

namespace server {

mcp::Parameter inside_parameter();

/// Adds the parameters that every tool on one text file has.
template <class Request>
std::vector<mcp::Binding<Request>> with_file_parameters(std::vector<mcp::Binding<Request>> own) {
  own.insert(own.begin(), {&Request::path, {.name = "path", .required = true}});
  own.push_back({&Request::encoding, {"encoding", "Default UTF-8."}});
  own.push_back({&Request::shell, {.name = "shellId"}});
  own.push_back({&Request::inside, inside_parameter()});
  return own;
}

/// The schema of a result that has these properties besides `shellId`, `cwd` and `inside`.
std::string file_schema(std::string_view properties);

/// Carries out the request, and answers the call. Under --confirm always, the person must approve a change
/// first.
void use_file(const Context& context, const mcp::ToolCall& call, shell_registry::FileRequest request);

}  // namespace server
