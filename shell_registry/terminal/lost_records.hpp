#pragma once

#include <string>
#include <string_view>

namespace shell_registry {

/// Judges whether the carriage returns that a transcript obeys were data. A progress display writes the same
/// kind of text again and again, and cleans up after itself. A file's records do neither.
class LostRecords {
 public:
  /// `record` was followed by a carriage return and no line feed.
  void on_record(std::string_view record);
  /// A line has ended. Or the program has moved the cursor or erased text, so it means to draw.
  void on_break() { previous_.clear(); }

  [[nodiscard]] bool found() const { return found_; }

 private:
  std::string previous_;
  bool found_ = false;
};

}  // namespace shell_registry
