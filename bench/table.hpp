#pragma once

#include <string>
#include <vector>

#include "bench/samples.hpp"

namespace bench {

struct Row {
  std::string measure;
  /// Empty where a contender was not measured.
  PerContender<std::string> figures;
  /// Both are empty in a row that only informs.
  std::string target;
  std::string result;
};
using Rows = std::vector<Row>;

/// Three significant digits, or all the digits of a number over 999.
[[nodiscard]] std::string number_text(double number);
[[nodiscard]] std::string time_text(Seconds time);
[[nodiscard]] std::string bytes_text(std::size_t bytes);
[[nodiscard]] std::string megabytes_text(double megabytes);
/// Each contender's median. `samples` must be in the order of `Contender`.
[[nodiscard]] PerContender<std::string> medians(const std::vector<Samples>& samples);

[[nodiscard]] std::string verdict(bool holds);
/// A row whose target is that `ratio`, of our figure to `baseline`, is at most `limit`.
[[nodiscard]] Row compare(std::string measure, PerContender<std::string> figures, double ratio, double limit,
                          const std::string& baseline);
/// A row for one time of ours, whose target is at most `limit` times another time, which it also shows.
[[nodiscard]] Row against(std::string measure, Seconds own, Seconds other, const std::string& its_name,
                          double limit);

/// Markdown, a line at a time, so that rows can be printed as they are measured.
[[nodiscard]] std::string table_heading();
[[nodiscard]] std::string table_line(const Row& row);

}  // namespace bench
