#pragma once

#include <string>
#include <system_error>
#include <utility>

#include <windows.h>

namespace base {

/// The error that GetLastError has, unless another is given.
std::system_error system_failure(const std::string& doing, DWORD error = ::GetLastError());

/// Throws std::system_error if a call has returned FALSE.
void checked(BOOL succeeded, const std::string& doing);

/// Owns a kernel object's handle. Some calls fail with null and others with INVALID_HANDLE_VALUE. Both are
/// null here.
class Handle {
 public:
  Handle() = default;
  explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  /// Takes what a call returned, and throws std::system_error if it failed.
  Handle(HANDLE result, const std::string& doing) : Handle(result) { checked(handle_ != nullptr, doing); }
  Handle(Handle&& other) noexcept : handle_(other.release()) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() { close(); }

  [[nodiscard]] HANDLE get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }
  HANDLE release() { return std::exchange(handle_, nullptr); }
  void close();

 private:
  HANDLE handle_ = nullptr;
};

enum class Inheritable { no, yes };

/// Another handle to the same object. Throws std::system_error.
Handle duplicate(HANDLE handle, Inheritable inheritable = Inheritable::no);

/// For CreateFileW: lets others read, write, rename and remove an open file, as they can on POSIX.
inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

}  // namespace base
