#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "shell_registry/files/file_link.hpp"

namespace shell_registry {

/// Reads a stretch of a link's source in windows. Only a few are under way at once, so memory stays flat.
class Scan {
 public:
  static constexpr std::size_t usual_window = std::size_t{1} << 20;

  struct Stretch {
    std::uint64_t begin = 0;
    /// The scan ends there, or at the file's end.
    std::uint64_t end = 0;
    /// Past this offset the file has probably ended, so each window is asked for only once the one before has
    /// come.
    std::uint64_t likely_end = end;
    std::size_t window = usual_window;
  };
  /// Gets each window's bytes, and whether they are the last. It calls `go_on` once it has room for more.
  using Take = std::function<void(std::string_view, bool)>;

  Scan(FileLink& link, Stretch stretch, Take take);
  Scan(const Scan&) = delete;

  void go_on();

 private:
  void ask();

  FileLink& link_;
  Stretch unasked_;
  Take take_;
  /// How many more windows may be under way, and how many have yet to arrive.
  int room_ = 3;
  int awaited_ = 0;
  bool has_ended_ = false;
};

}  // namespace shell_registry
