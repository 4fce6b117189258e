#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace base {

/// The executable files of that name in the absolute folders of `path`, in their order. Null means the usual
/// folders.
std::vector<std::filesystem::path> programs_named(const std::string& name,
                                                  const char* path = std::getenv("PATH"));
/// The first of those. A name with a slash is a path, and is only checked.
std::optional<std::filesystem::path> find_program(const std::string& name,
                                                  const char* path = std::getenv("PATH"));

}  // namespace base
