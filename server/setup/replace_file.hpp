#pragma once

#include <filesystem>
#include <string>

namespace server::setup {

/// Gives `target`, which is no link and may be missing, this text in one step. It keeps the file's rights,
/// and refuses one that is read-only. Throws std::runtime_error.
void replace_file(const std::filesystem::path& target, const std::string& text);

}  // namespace server::setup
