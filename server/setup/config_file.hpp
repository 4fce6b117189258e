#pragma once

#include <filesystem>
#include <string>

namespace server::setup {

// Both throw std::runtime_error, with a cause that does not name the file.

/// Every byte of the file. Empty if there is none.
std::string read_config(const std::filesystem::path& file);

/// Replaces the file in one step, and keeps its mode, its owner and any symbolic link to it. A new file is
/// private, and its folders are made.
void write_config(const std::filesystem::path& file, const std::string& text);

}  // namespace server::setup
