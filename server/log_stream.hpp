#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "protocol/stdio/stream.hpp"

namespace server {

/// Appends to the file, which is private if it is new, or else writes to stderr. Throws std::system_error.
std::shared_ptr<const mcp::Stream> open_log_stream(const std::optional<std::filesystem::path>& file);

}  // namespace server
