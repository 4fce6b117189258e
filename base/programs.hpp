#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/this_system.hpp"

namespace base {

/// What stands between the folders of PATH.
inline constexpr char path_list_separator = on_windows ? ';' : ':';

/// The executable files of that name in the absolute folders of `path`, in their order. Null means the usual
/// folders. On Windows a name that has none of PATHEXT's endings is tried with each, so a result may be a
/// script such as npm.cmd.
std::vector<std::filesystem::path> programs_named(const std::string& name,
                                                  const char* path = std::getenv("PATH"));
/// The first of those. A name with a folder or a drive is a path, and is only checked.
std::optional<std::filesystem::path> find_program(const std::string& name,
                                                  const char* path = std::getenv("PATH"));

}  // namespace base
