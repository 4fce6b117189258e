#pragma once

// Users' names, paths and commands stay text wherever the server writes them.

#include <charconv>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/strings.hpp"

namespace server {

/// One line in which everything shows: control characters, and those that are invisible or reorder text,
/// become escapes such as \n, \x1b and \u202e.
std::string visible(std::string_view text);
/// Shortened, made visible, and put in double quotes.
std::string in_quotes(std::string_view text);
/// A word that a POSIX shell reads back as `text`.
std::string shell_word(std::string_view text);

/// "15", "0.25".
std::string seconds_text(std::chrono::nanoseconds duration);
/// "1 line", "2 lines".
std::string counted(std::uint64_t count, std::string_view noun);

/// Nothing unless all of `text` is a number that fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  text = mcp::trim(text);
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace server
