#pragma once

#include <charconv>
#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace base {

/// At most `max_bytes` of `text`, cut between characters, with "..." if there was more.
std::string clip(std::string_view text, std::size_t max_bytes = 200);

/// Without surrounding white space.
std::string_view trim(std::string_view text);

/// Without the byte order mark that Windows editors put first.
std::string_view without_bom(std::string_view text);

/// Takes the text before the next `separator`, and that too, off the front of `text`. All of it if there is
/// none.
std::string_view take_until(std::string_view& text, char separator);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Changes only the letters of ASCII, whatever locale an embedding program has set.
std::string lower_case(std::string_view text);

bool contains_any(std::string_view text, std::initializer_list<std::string_view> phrases);

/// The rest of the first line that starts with `label`, without surrounding white space.
std::optional<std::string_view> line_after(std::string_view label, std::string_view lines);

/// Whether `word` is in a space-separated list.
bool among(std::string_view word, std::string_view list);

template <class Strings>
std::string join(const Strings& items, std::string_view separator = ", ") {
  std::string text;
  for (std::string_view before; const auto& item : items) {
    text.append(before).append(item);
    before = separator;
  }
  return text;
}

/// "15", "0.25".
std::string seconds_text(std::chrono::nanoseconds duration);
/// "1 line", "2 lines".
std::string counted(std::uint64_t count, std::string_view noun);

/// Nothing unless all of `text` is a number that fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text, auto... radix) {
  text = trim(text);
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number, radix...);
  if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// `take_until`, for a field that holds a number.
template <class Number>
std::optional<Number> take_number(std::string_view& text, char separator) {
  return parse_number<Number>(take_until(text, separator));
}

}  // namespace base
