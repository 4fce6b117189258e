#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace base::utf8 {

inline constexpr char32_t replacement = 0xFFFD;

constexpr bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The length of the character that starts with `lead`; 1 if none does.
constexpr std::size_t length(char lead) {
  const int ones = std::countl_one(static_cast<unsigned char>(lead));
  return ones >= 2 && ones <= 4 ? ones : 1;
}
/// The first character of `text`, if it is well formed.
std::optional<char32_t> decode(std::string_view text);
bool is_valid(std::string_view text);
/// How many bytes at the end are a character that more bytes could complete.
std::size_t unfinished_length(std::string_view bytes);
void append(std::string& text, char32_t code);

// These count characters. They take valid UTF-8, though `first` allows half a character at the text's end,
// and `last` at its start.

std::size_t count(std::string_view text);
std::string_view first(std::string_view text, std::size_t characters);
std::string_view last(std::string_view text, std::size_t characters);

}  // namespace base::utf8
