#pragma once

#include <filesystem>
#include <string>

namespace server {

/// A text file without its byte order mark. Throws std::runtime_error if it is unreadable, over `max_bytes`,
/// not text, or no regular file: a FIFO must not stall the server.
std::string read_small_file(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace server
