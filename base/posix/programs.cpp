#include "base/programs.hpp"

#include <string_view>
#include <system_error>

#include <unistd.h>

#include "base/strings.hpp"

namespace base {
namespace {

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

}  // namespace

std::vector<std::filesystem::path> programs_named(const std::string& name, const char* path) {
  std::vector<std::filesystem::path> found;
  for (std::string_view rest = path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin"; !rest.empty();) {
    const std::filesystem::path folder = take_until(rest, ':');
    if (folder.is_absolute() && is_program(folder / name)) found.push_back(folder / name);
  }
  return found;
}

std::optional<std::filesystem::path> find_program(const std::string& name, const char* path) {
  if (name.find('/') != std::string::npos)
    return is_program(name) ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
  const auto found = programs_named(name, path);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace base
