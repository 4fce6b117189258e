#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace base {

/// Names are spelled as children will see them. On Windows their case means nothing, so use `value_in`.
using Environment = std::map<std::string, std::string, std::less<>>;

/// This process's variables. On Windows the name PATH is in capitals, every other name is as it was
/// inherited, and the hidden entries for each drive's directory, such as `=C:`, are left out.
Environment environment();
/// The value of one of this process's variables, or `fallback` if that is unset or empty.
std::string variable_or(const char* name, const std::string& fallback);
void unset_variable(const std::string& name);

/// Whether this system takes them for one variable.
bool is_same_variable(std::string_view one, std::string_view other);
/// Looks a name up as this system would.
std::optional<std::string> value_in(const Environment& variables, std::string_view name);

/// $HOME, else the user's entry in the password database, else the root. On Windows, %USERPROFILE%, else the
/// folder of the user's profile.
std::filesystem::path home_folder();

/// Expands a leading ~ or ~name as a shell does. A name that is nobody's stays as it is, and so does every
/// name on Windows.
std::string expand_home(const std::string& path);

}  // namespace base
