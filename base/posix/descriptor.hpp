#pragma once

#include <string>
#include <utility>

namespace shell_registry {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

/// Passes on a system call's result, or throws std::system_error if it is negative.
int checked(long result, const std::string& doing);

/// The text of a file under /proc. Empty, with errno set, if it can't be read.
std::string read_proc(const std::string& path);

}  // namespace shell_registry
