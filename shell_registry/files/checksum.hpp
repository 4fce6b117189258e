#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shell_registry {

/// That of POSIX's `cksum`, which is the only one that every machine has.
class Checksum {
 public:
  void add(std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// CRC-SIZE.
  [[nodiscard]] std::string text() const;

 private:
  std::uint32_t remainder_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace shell_registry
