#include "base/environment.hpp"

#include <array>
#include <memory>

#include <windows.h>
// After windows.h, whose types it uses.
#include <cstdlib>
#include <ranges>

#include <userenv.h>

#include "base/ascii.hpp"
#include "base/windows/process.hpp"
#include "base/windows/wide.hpp"

namespace base {

Environment environment() {
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> block(::GetEnvironmentStringsW(),
                                                                             ::FreeEnvironmentStringsW);
  return variables_in_block(block.get());
}

std::string variable_or(const char* name, const std::string& fallback) {
  const std::wstring wide_name = wide(name);
  std::wstring value(::GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
  value.resize(::GetEnvironmentVariableW(wide_name.c_str(), value.data(), value.size()));
  return value.empty() ? fallback : narrow(value);
}

void unset_variable(const std::string& name) {
  // The C runtime does not list a variable that is empty, and the system does.
  ::_wputenv_s(wide(name).c_str(), L"");
  ::SetEnvironmentVariableW(wide(name).c_str(), nullptr);
}

bool is_same_variable(std::string_view one, std::string_view other) {
  return compare_ignoring_case(wide(one), wide(other)) == 0;
}

std::optional<std::string> value_in(const Environment& variables, std::string_view name) {
  // From the end, as a child would get it from `environment_block`.
  for (const auto& [given, value] : variables | std::views::reverse) {
    if (is_same_variable(given, name)) return value;
  }
  return std::nullopt;
}

std::filesystem::path home_folder() {
  if (const std::string home = variable_or("USERPROFILE", ""); !home.empty()) return wide(home);
  std::array<wchar_t, MAX_PATH> profile{};
  DWORD size = profile.size();
  if (::GetUserProfileDirectoryW(::GetCurrentProcessToken(), profile.data(), &size)) return profile.data();
  return variable_or("SystemDrive", "C:") + '\\';
}

std::string expand_home(const std::string& path) {
  const bool is_under_home = path.starts_with('~') && (path.size() == 1 || is_one_of(path[1], "/\\"));
  return is_under_home ? home_folder().string() + path.substr(1) : path;
}

}  // namespace base
