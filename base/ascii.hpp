#pragma once

// Kinds of bytes. Unlike those of <cctype>, these take any `char`, and ignore an embedding program's locale.

#include <algorithm>
#include <string_view>

namespace base {

constexpr bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

constexpr bool is_small(char byte) {
  return byte >= 'a' && byte <= 'z';
}

constexpr bool is_capital(char byte) {
  return byte >= 'A' && byte <= 'Z';
}

constexpr bool is_letter(char byte) {
  return is_small(byte) || is_capital(byte);
}

constexpr bool is_letter_or_digit(char byte) {
  return is_letter(byte) || is_digit(byte);
}

constexpr bool is_one_of(char byte, std::string_view characters) {
  return characters.find(byte) != std::string_view::npos;
}

constexpr bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

/// A space or a control character.
constexpr bool ends_word(char byte) {
  return static_cast<unsigned char>(byte) <= ' ';
}

/// A byte that a variable's name may have.
constexpr bool is_name_part(char byte) {
  return is_letter_or_digit(byte) || byte == '_';
}

/// A name that every shell can assign to.
constexpr bool is_variable_name(std::string_view name) {
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_name_part);
}

}  // namespace base
