#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/this_system.hpp"

namespace mcp {

/// The path of a file:// URI on this machine. On Windows that has a drive, or is a share such as
/// \\server\folder.
std::optional<std::filesystem::path> local_path(std::string_view uri,
                                                base::System system = base::this_system);

/// The decoded values of the {variables} in `pattern`, if `uri` fits it. Each is one whole path segment.
std::optional<std::vector<std::string>> match_uri(std::string_view pattern, std::string_view uri);

}  // namespace mcp
