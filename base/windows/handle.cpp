#include "base/windows/handle.hpp"

namespace base {

std::system_error system_failure(const std::string& doing, DWORD error) {
  return {static_cast<int>(error), std::system_category(), doing};
}

void checked(BOOL succeeded, const std::string& doing) {
  if (succeeded == FALSE) throw system_failure(doing);
}

void Handle::close() {
  if (handle_ != nullptr) ::CloseHandle(release());
}

Handle duplicate(HANDLE handle, Inheritable inheritable) {
  HANDLE copy = nullptr;
  checked(::DuplicateHandle(::GetCurrentProcess(), handle, ::GetCurrentProcess(), &copy, 0,
                            inheritable == Inheritable::yes, DUPLICATE_SAME_ACCESS),
          "duplicating a handle");
  return Handle(copy);
}

}  // namespace base
