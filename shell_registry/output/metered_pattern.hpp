#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "shell_registry/output/pattern.hpp"

namespace shell_registry {

/// A pattern with an allowance of work for each step. It remembers its answers, so a search of text that can
/// still change starts from the top at each step, and pays only for the lines that it has not seen.
class MeteredPattern {
 public:
  explicit MeteredPattern(Pattern pattern) : pattern_(std::move(pattern)) {}

  void begin_step() { spent_ = 0; }
  /// The allowance is half a slice, since the search that exceeds it may itself be a whole slice.
  [[nodiscard]] bool exhausted() const { return spent_ >= slice() / 2; }
  [[nodiscard]] std::size_t slice() const { return pattern_.slice(); }

  /// For text that is searched only once. The caller reports its size to `spend`.
  [[nodiscard]] const Pattern& unmetered() const { return pattern_; }
  void spend(std::size_t bytes) { spent_ += bytes; }
  /// Whether `line[begin, end)` holds a match. Nothing if that has to wait for the next step.
  std::optional<bool> matches(std::string_view line, std::size_t begin, std::size_t end);
  std::optional<bool> matches(std::string_view line) { return matches(line, 0, line.size()); }

 private:
  Pattern pattern_;
  std::size_t spent_ = 0;
  /// Keyed by a hash of the line and of the range that was searched in it.
  std::unordered_map<std::size_t, bool> answers_;
};

}  // namespace shell_registry
