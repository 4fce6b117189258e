#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/output/error_finder.hpp"
#include "shell_registry/output/limits.hpp"
#include "shell_registry/output/output_view.hpp"

namespace shell_registry {

/// The errors in a stretch of lines that a cut omits: `N:text` for each, and `N-text` for the lines around
/// it.
class ErrorListing {
 public:
  /// Takes what fits in `limits` from lines `first` to `last`. The first error and its context come first.
  ErrorListing(const OutputView& text, const ErrorFinder& errors, std::uint64_t first, std::uint64_t last,
               Limits limits);

  /// Drops what lies outside these lines.
  void narrow(std::uint64_t first, std::uint64_t last);

  [[nodiscard]] bool has_error_in(std::uint64_t first, std::uint64_t last) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Limits size() const;
  /// The first line that certainly reports an error and is not listed.
  [[nodiscard]] std::optional<std::uint64_t> first_unlisted() const;

 private:
  struct Context {
    std::uint64_t before;
    std::uint64_t after;
  };
  using ErrorLine = ErrorFinder::ErrorLine;

  [[nodiscard]] std::vector<ErrorLine> in_range(ErrorFinder::Rank rank) const;
  void add_error(const ErrorLine& finding);
  /// Adds the lines needed to act on an error: the heading above it, and its place and values below it.
  void add_facts(const ErrorLine& finding);
  void add_heading(const ErrorLine& finding);
  void add_context(const ErrorLine& finding, Context context);
  /// The whole lines within `reach` bytes before the error. Empty if the spool has lost the line just before
  /// it.
  [[nodiscard]] std::string lines_before(const ErrorLine& finding, std::uint64_t reach) const;
  /// The whole lines in the few kilobytes after the error.
  [[nodiscard]] std::string lines_after(const ErrorLine& finding) const;
  /// False if the line is out of range or there is no room for it.
  bool add(std::uint64_t line, char separator, std::string_view text, std::size_t max_characters);

  const OutputView& text_;
  const ErrorFinder& errors_;
  std::uint64_t first_;
  std::uint64_t last_;
  Limits room_;
  /// Whole entries, by line.
  std::map<std::uint64_t, std::string> entries_;
};

}  // namespace shell_registry
