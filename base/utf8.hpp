#pragma once

#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

namespace shell_registry::unicode {

inline constexpr char32_t replacement = 0xFFFD;

constexpr bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The length of the character that starts with `lead`; 1 if none does.
constexpr std::size_t length(char lead) {
  const int ones = std::countl_one(static_cast<unsigned char>(lead));
  return ones >= 2 && ones <= 4 ? ones : 1;
}
/// The first character of `text`, or `replacement` if it is not well formed.
char32_t decode(std::string_view text);
void append(std::string& text, char32_t code);
/// How many columns a character takes: 0, 1 or 2.
int width(char32_t code);

// The rest take valid UTF-8, which may have been cut at the end that they leave out.

std::size_t count(std::string_view text);
std::string_view first(std::string_view text, std::size_t characters);
std::string_view last(std::string_view text, std::size_t characters);

}  // namespace shell_registry::unicode
