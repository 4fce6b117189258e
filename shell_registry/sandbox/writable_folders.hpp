#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/errors.hpp"

namespace shell_registry {

/// The absolute form of `asked`, which may start with ~ or be relative to `base`, if a shell could enter it.
/// As with `cd`, ".." undoes the last name, even if that was a link.
Outcome<std::string> resolve_directory(const std::string& asked, const std::string& base);

/// The folders in which a confined shell may write, or why they would let it out of the sandbox.
Outcome<std::vector<std::filesystem::path>> writable_folders(
    const Sandbox& sandbox, const std::vector<std::filesystem::path>& workspace);

}  // namespace shell_registry
