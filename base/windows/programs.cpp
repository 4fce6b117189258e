#include "base/programs.hpp"

#include <string_view>

#include <windows.h>

#include "base/ascii.hpp"
#include "base/environment.hpp"
#include "base/strings.hpp"

namespace base {
namespace {

/// Not `is_regular_file`, which can't follow the aliases that start the Microsoft Store's programs.
bool is_file(const std::filesystem::path& path) {
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

/// A file without an ending is no program: npm puts a script for sh beside each of its .cmd files.
std::optional<std::filesystem::path> with_program_ending(const std::filesystem::path& path) {
  const std::string endings = lower_case(variable_or("PATHEXT", ".COM;.EXE;.BAT;.CMD"));
  const std::string given = lower_case(path.extension().string());
  for (std::string_view rest = endings; !rest.empty();) {
    const std::string_view ending = trim(take_until(rest, ';'));
    if (ending.empty()) continue;
    std::filesystem::path program = path;
    if (ending != given) program += ending;
    if (is_file(program)) return program.make_preferred();
  }
  return std::nullopt;
}

std::string usual_folders() {
  const std::string system = variable_or("SystemRoot", "C:\\Windows") + "\\System32";
  return system + ';' + system + "\\WindowsPowerShell\\v1.0";
}

}  // namespace

std::vector<std::filesystem::path> programs_named(const std::string& name, const char* path) {
  // cmd.exe allows quotes around a folder, so some installers write them.
  const std::string folders = path != nullptr ? replace_all(path, "\"", "") : usual_folders();
  std::vector<std::filesystem::path> found;
  for (std::string_view rest = folders; !rest.empty();) {
    const std::filesystem::path folder = take_until(rest, path_list_separator);
    if (!folder.is_absolute()) continue;
    if (auto program = with_program_ending(folder / name)) found.push_back(std::move(*program));
  }
  return found;
}

std::optional<std::filesystem::path> find_program(const std::string& name, const char* path) {
  if (has_any(name, "/\\:")) return with_program_ending(std::filesystem::absolute(name));
  const auto found = programs_named(name, path);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace base
