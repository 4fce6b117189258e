#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/terminal/parser.hpp"

namespace shell_registry {

/// Finds the echo of typed text in terminal bytes. Unlike EchoFilter, it holds nothing back, so that a person
/// sees each key at once.
class EchoTracker {
 public:
  /// Call this before `keys` are typed. `certain` means that the terminal will echo them, so that even a
  /// single key is looked for after other output.
  void expect(std::string_view keys, bool certain);
  /// The next piece of echo, as a part of `bytes`; empty if there is none. Go on with what follows it.
  std::string_view find(std::string_view bytes);
  /// All that was typed has been echoed.
  [[nodiscard]] bool is_complete() const { return runs_.empty() && !has_missed_; }

 private:
  /// Text that was typed with no other key in between.
  struct Run {
    std::string text;
    bool certain = false;
    /// How much of it has been echoed.
    std::size_t echoed = 0;
    /// How much other text has come since it was due.
    std::size_t passed_over = 0;
  };

  /// How many bytes at the start of `bytes` are the echo of the oldest run.
  [[nodiscard]] std::size_t echo_at(std::string_view bytes) const;
  void miss();

  std::deque<Run> runs_;
  /// The last run may still grow.
  bool is_open_ = false;
  bool has_missed_ = false;
  Parser typed_;
  Parser shown_;
};

}  // namespace shell_registry
