#pragma once

#include <cerrno>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include <unistd.h>

namespace guide {

/// The error in `errno`.
inline std::system_error system_failure(const std::string& what) {
  return {errno, std::generic_category(), what};
}

class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what a system call returned, and throws if it failed.
  Descriptor(int number, const std::string& failure) : number_(number) {
    if (number < 0) throw system_failure(failure);
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  void close() {
    if (is_open()) ::close(std::exchange(number_, -1));
  }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }

  /// The whole of a file, whatever its offset. Nothing after an error, which is in `errno`.
  [[nodiscard]] std::optional<std::string> contents() const {
    std::string text;
    char chunk[16384];
    while (const auto count = pread(number_, chunk, sizeof chunk, static_cast<off_t>(text.size()))) {
      if (count < 0) return std::nullopt;
      text.append(chunk, count);
    }
    return text;
  }

 private:
  int number_ = -1;
};

}  // namespace guide
