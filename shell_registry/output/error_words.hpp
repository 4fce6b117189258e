#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace shell_registry {

/// How sure it is that a line reports an error.
enum class Verdict {
  /// The line reports no error, like a warning or a passing test that has "error" in its text.
  harmless,
  /// It speaks of an error or a failure, in no form that tools are known to use.
  possible,
  certain,
};

/// The place of the first word at or after `from` that a report of an error would have, apart from those in
/// "0 errors" or `error_code`. It reads gigabytes a second, and so spares `judge_line` nearly all lines.
std::optional<std::size_t> find_error_word(std::string_view lines, std::size_t from);

/// The same for a sign that needs no language: the colon of `cart.go:12` or of `E: `.
std::optional<std::size_t> find_error_sign(std::string_view lines, std::size_t from);

/// Judges a line in which `find_error_word` or `find_error_sign` has found something.
Verdict judge_line(std::string_view line);
/// Whether it is ` --> FILE:LINE`, which says where the line above it applies.
bool is_pointer(std::string_view line);
/// Judges the line above a ` --> FILE:LINE`.
Verdict judge_pointed_line(std::string_view line);
/// Whether a line that follows an error gives its place, or a value that was expected or received.
bool tells_more_of_error(std::string_view line);

}  // namespace shell_registry
