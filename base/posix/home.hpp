#pragma once

#include <filesystem>
#include <string>

namespace base {

/// $HOME, else the user's entry in the password database, else the root.
std::filesystem::path home_folder();

/// Expands a leading ~ or ~name as a shell does. A name that is nobody's stays as it is.
std::string expand_home(const std::string& path);

}  // namespace base
