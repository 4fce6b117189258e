#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/strings.hpp"

namespace base {

enum class HexLetters { lower, upper };

constexpr std::array<char, 2> hex_digits(char byte, HexLetters letters) {
  const std::string_view digits = letters == HexLetters::lower ? "0123456789abcdef" : "0123456789ABCDEF";
  const auto code = static_cast<unsigned char>(byte);
  return {digits[code >> 4U], digits[code & 0xFU]};
}

/// Two digits for each byte, in small letters.
inline std::string hex_encoded(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text.append(hex_digits(byte, HexLetters::lower).data(), 2);
  return text;
}

/// Nothing unless each pair of characters is a hexadecimal number.
inline std::optional<std::string> hex_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); at += 2) {
    const auto byte = parse_number<unsigned char>(text.substr(at, 2), 16);
    if (!byte) return std::nullopt;
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

}  // namespace base
