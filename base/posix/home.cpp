#include "base/posix/home.hpp"

#include <algorithm>
#include <cstdlib>

#include <pwd.h>
#include <unistd.h>

namespace base {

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
