#include "base/windows/system_variables.hpp"

#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include <windows.h>
// After windows.h, whose types it uses.
#include <userenv.h>

#include "base/environment.hpp"
#include "base/strings.hpp"
#include "base/windows/handle.hpp"
#include "base/windows/process.hpp"
#include "base/windows/wide.hpp"

namespace base {
namespace {

constexpr std::string_view system_variables =
    "ALLUSERSPROFILE APPDATA CommonProgramFiles CommonProgramFiles(x86) COMPUTERNAME ComSpec LOCALAPPDATA "
    "NUMBER_OF_PROCESSORS OS PATHEXT PROCESSOR_ARCHITECTURE ProgramData ProgramFiles ProgramFiles(x86) "
    "ProgramW6432 PUBLIC SystemDrive SystemRoot TEMP USERNAME USERPROFILE windir";

}  // namespace

void restore_system_variables() {
  std::vector<std::string> missing;
  for (std::string_view rest = system_variables; !rest.empty();) {
    if (std::string name(take_until(rest, ' ')); variable_or(name.c_str(), "").empty())
      missing.push_back(name);
  }
  HANDLE opened = nullptr;
  if (missing.empty() || !::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE, &opened))
    return;
  const Handle token(opened);
  void* block = nullptr;
  if (!::CreateEnvironmentBlock(&block, token.get(), FALSE)) return;
  const std::unique_ptr<void, decltype(&::DestroyEnvironmentBlock)> owned(block, ::DestroyEnvironmentBlock);

  const Environment at_login = variables_in_block(static_cast<const wchar_t*>(block));
  for (const std::string& name : missing) {
    // Unlike SetEnvironmentVariable, this also changes the copy that `getenv` reads.
    if (const auto value = value_in(at_login, name)) ::_wputenv_s(wide(name).c_str(), wide(*value).c_str());
  }
}

}  // namespace base
