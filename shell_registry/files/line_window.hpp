#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shell_registry {

/// Keeps some lines of a text that goes by, and a little of what comes before them.
class LineWindow {
 public:
  /// Enough to find the start of a secret that reaches into the window, such as a private key.
  static constexpr std::size_t context_bytes = std::size_t{32} << 10;

  LineWindow(std::uint64_t skipped_lines, std::optional<std::size_t> max_lines, std::size_t max_chars)
      : to_skip_(skipped_lines), lines_left_(max_lines.value_or(SIZE_MAX)), chars_left_(max_chars) {}

  /// Takes whole characters of UTF-8.
  void feed(std::string_view text);

  [[nodiscard]] bool is_full() const { return is_full_; }
  [[nodiscard]] const std::string& context() const { return context_; }
  [[nodiscard]] const std::string& content() const { return content_; }
  /// The first line is over the limit, so `content` is only its start.
  [[nodiscard]] bool is_cut() const { return is_full_ && !content_.ends_with('\n'); }
  /// In all that has been fed.
  [[nodiscard]] std::uint64_t lines_seen() const { return newlines_ + (ends_in_line_ ? 1 : 0); }

 private:
  void skip(std::string_view& text);

  std::uint64_t to_skip_;
  std::size_t lines_left_;
  std::size_t chars_left_;
  std::string context_;
  std::string content_;
  bool is_full_ = false;
  std::uint64_t newlines_ = 0;
  bool ends_in_line_ = false;
};

}  // namespace shell_registry
