#include "base/environment.hpp"

#include <algorithm>
#include <cstdlib>

#include <pwd.h>
#include <unistd.h>

#include "base/posix/system.hpp"

namespace base {

Environment environment() {
  Environment variables;
  for (char** entry = environment_entries(); *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const auto equals = text.find('='); equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::string variable_or(const char* name, const std::string& fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

void unset_variable(const std::string& name) {
  ::unsetenv(name.c_str());
}

bool is_same_variable(std::string_view one, std::string_view other) {
  return one == other;
}

std::optional<std::string> value_in(const Environment& variables, std::string_view name) {
  const auto found = variables.find(name);
  return found != variables.end() ? std::optional(found->second) : std::nullopt;
}

std::filesystem::path home_folder() {
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') return home;
  const passwd* user = ::getpwuid(::getuid());
  return user != nullptr ? user->pw_dir : "/";
}

std::string expand_home(const std::string& path) {
  if (!path.starts_with('~')) return path;
  const auto slash = std::min(path.find('/'), path.size());
  if (slash == 1) return home_folder().string() + path.substr(slash);
  const passwd* user = ::getpwnam(path.substr(1, slash - 1).c_str());
  return user != nullptr ? user->pw_dir + path.substr(slash) : path;
}

}  // namespace base
