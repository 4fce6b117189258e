#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace base {

using Environment = std::map<std::string, std::string, std::less<>>;

/// This process's.
Environment environment();
/// The value of one of its variables, unless that is unset or empty.
std::string variable_or(const char* name, const std::string& fallback);

/// $HOME, else the user's entry in the password database, else the root.
std::filesystem::path home_folder();

/// Expands a leading ~ or ~name as a shell does. A name that is nobody's stays as it is.
std::string expand_home(const std::string& path);

}  // namespace base
