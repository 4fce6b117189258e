#pragma once

// What the searches for a user's rules and sandboxes have in common.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "server/setup/config_file.hpp"

namespace server::setup {

/// The refusal to switch off a guard. `guard` is a phrase such as "its sandbox".
FileError lost_guard(
    const std::filesystem::path& file, const std::string& guard,
    const std::string& remedy = "Move that to the server's --deny or --confirm and delete it there");

/// The sorted paths in a folder whose names have this ending. The folder need not exist. More than 10,000 are
/// an error.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            std::string_view ending = "");

/// Throws if a hook that runs before `tool` would not run before ours. `hooks` is a list of objects with a
/// `matcher`.
void refuse_hooks_on(const std::string& tool, const Value& hooks, const std::filesystem::path& file);

}  // namespace server::setup
