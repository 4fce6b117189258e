#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mcp {

/// The path of a file:// URI on this machine.
std::optional<std::filesystem::path> local_path(std::string_view uri);

/// The decoded values of the {variables} in `pattern`, if `uri` fits it. Each is one whole path segment.
std::optional<std::vector<std::string>> match_uri(std::string_view pattern, std::string_view uri);

}  // namespace mcp
