#pragma once

#include <optional>
#include <string>
#include <system_error>
#include <utility>

namespace base {

/// The error in `errno`.
std::system_error system_failure(const std::string& doing);

/// Passes on a system call's result, or throws std::system_error if it is negative.
int checked(long result, const std::string& doing);

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  /// Takes what a system call returned, and throws std::system_error if it failed.
  Descriptor(long result, const std::string& doing) : fd_(checked(result, doing)) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  int release() { return std::exchange(fd_, -1); }
  void close();

  /// The whole of a file, whatever its offset. Nothing after an error, which is in `errno`.
  [[nodiscard]] std::optional<std::string> contents() const;

 private:
  int fd_ = -1;
};

/// The text of a file under /proc. Empty, with `errno` set, if it can't be read.
std::string read_proc(const std::string& path);

}  // namespace base
