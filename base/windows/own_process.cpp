#include "base/own_process.hpp"

#include <windows.h>

#include "base/windows/wide.hpp"

namespace base {

std::optional<std::string> own_executable() {
  std::wstring path(UNICODE_STRING_MAX_CHARS + 1, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), path.size()));
  return path.empty() ? std::nullopt : std::optional(narrow(path));
}

int own_process_id() {
  return static_cast<int>(::GetCurrentProcessId());
}

// Windows has no SIGPIPE.
void survive_failed_writes() {}

}  // namespace base
