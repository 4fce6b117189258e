#pragma once

#include <deque>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/host/tty.hpp"

namespace shell_registry {

/// Types input at the pace at which a program reads it. The kernel holds only 4095 bytes, and silently
/// drops the rest of a longer line.
class InputQueue {
 public:
  static constexpr std::size_t max_queued = std::size_t{16} << 20;

  /// Each piece reaches a raw-mode program in a read of its own, since many take text and Enter in one read
  /// for a paste, or Escape and a letter for Alt. False if the queue is full.
  bool queue(std::vector<std::string> pieces);
  /// Types what can be typed now. True if that was anything.
  bool type(Tty& tty, Time now);
  /// When to call `type` again.
  [[nodiscard]] Time next_try(Time now) const;

  [[nodiscard]] std::size_t queued() const { return queued_; }
  void clear() { *this = {}; }

 private:
  [[nodiscard]] std::string next_bytes(std::size_t most, bool across_pieces) const;
  void consume(std::size_t count);

  std::deque<std::string> pieces_;
  std::size_t offset_ = 0;
  std::size_t queued_ = 0;
  /// Bytes of the unfinished line that the kernel holds.
  std::size_t line_ = 0;
  Time typed_at_;
};

}  // namespace shell_registry
