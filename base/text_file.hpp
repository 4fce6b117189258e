#pragma once

#include <filesystem>
#include <string>

namespace base {

/// Returns every byte of the file. Throws std::runtime_error if it is unreadable, over `max_bytes`, not text,
/// or no regular file: a FIFO must not stall the server.
std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace base
