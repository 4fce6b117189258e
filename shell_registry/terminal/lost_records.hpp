#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace shell_registry {

/// Judges whether the carriage returns that a transcript obeys were data. A progress display writes the same
/// kind of text again and again, and cleans up after itself. A file's records do neither.
class LostRecords {
 public:
  /// `record` was followed by a carriage return and no line feed.
  void on_record(std::string_view record);
  /// A line that starts with `start` has ended, after so many carriage returns.
  void on_line(std::string_view start, int returns) {
    previous_.clear();
    if (!start.empty() && is_diff_sign(start.front())) on_changed_line(start, returns);
  }
  /// The program has moved the cursor or erased text, so it means to draw.
  void on_redraw() { previous_.clear(); }

  [[nodiscard]] bool found() const { return found_; }

 private:
  struct RemovedLine {
    std::size_t hash;
    int returns;
  };

  static constexpr bool is_diff_sign(char sign) {
    return sign == '-' || sign == '+' || sign == '<' || sign == '>';
  }
  void on_changed_line(std::string_view line, int returns);

  std::string previous_;
  /// The first lines that the latest change in a diff removes.
  std::vector<RemovedLine> removed_;
  bool adding_ = false;
  bool found_ = false;
};

}  // namespace shell_registry
