#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shell_registry/output/error_words.hpp"

namespace shell_registry {

/// Notes which lines report errors as the text goes by, so that a cut need not read what it omits.
class ErrorFinder {
 public:
  /// Only this much of a line is judged.
  static constexpr std::size_t max_line_bytes = 1000;
  static constexpr std::size_t max_findings_a_rank = 256;

  struct ErrorLine {
    std::uint64_t line;
    std::uint64_t offset;
    /// A copy of the line, in case the spool loses it. Only the first few findings have one.
    std::string text;
  };
  /// From the most telling to the least. Lines are alike if they differ only in their numbers.
  enum Rank { certain, possible, like_earlier, ranks };

  /// Takes the next text, which starts at `offset`, on line `line`.
  void scan(std::string_view text, std::uint64_t offset, std::uint64_t line);
  /// Forgets the findings, once their text has been returned.
  void forget();
  /// Adds the findings that `forget` has dropped since that copy was made.
  void restore(const ErrorFinder& earlier);
  /// Keeps only the first few findings, for an old command whose output nobody has read.
  void shrink();

  /// Drops the lines that merely mention an error. Use it for a command that has succeeded.
  void drop_possible() { found_[possible].clear(); }

  /// The findings in the order of the text. Each rank keeps only its first `max_findings_a_rank`.
  [[nodiscard]] const std::vector<ErrorLine>& found(Rank rank) const { return found_[rank]; }

 private:
  struct Shape {
    Verdict verdict;
    int seen = 0;
  };

  void scan_lines(std::string_view lines, std::uint64_t offset, std::uint64_t line);
  void remember_last_line(std::string_view lines, std::uint64_t offset);
  void judge(std::string_view text, std::uint64_t offset, std::uint64_t line,
             Verdict (*judge_text)(std::string_view));

  /// The start of the unfinished last line, and its offset.
  std::string open_line_;
  std::uint64_t open_offset_ = 0;
  /// The start and offset of the latest whole line, which a ` --> FILE:LINE` may follow.
  std::string last_line_;
  std::uint64_t last_offset_ = 0;
  /// The latest line that was noted.
  std::uint64_t noted_line_ = 0;
  std::array<std::vector<ErrorLine>, ranks> found_;
  /// Keyed by a hash of the line without its digits.
  std::unordered_map<std::uint64_t, Shape> shapes_;
};

}  // namespace shell_registry
