#include "base/escapes.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "base/utf8.hpp"

namespace base {
namespace {

std::optional<std::uint32_t> take_digits(std::string_view& text, std::size_t skipped, std::size_t most,
                                         int radix) {
  const std::string_view digits = text.substr(skipped, most);
  std::uint32_t number = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), number, radix);
  if (failure != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

}  // namespace

void take_escape(std::string_view& text, std::string& value) {
  constexpr std::string_view letters = "abeEfnrtv\\'\"?";
  constexpr std::string_view meanings = "\a\b\033\033\f\n\r\t\v\\'\"?";
  constexpr std::uint32_t last_character = 0x10FFFF;
  const char kind = text.empty() ? '\0' : text.front();
  if (const auto index = letters.find(kind); index != std::string_view::npos) {
    value += meanings[index];
    return text.remove_prefix(1);
  }
  if (kind == 'u' || kind == 'U') {
    if (const auto code = take_digits(text, 1, kind == 'u' ? 4 : 8, 16))
      return utf8::append(value, std::min(*code, last_character));
  }
  const auto byte = kind == 'x' || kind == 'X' ? take_digits(text, 1, 2, 16) : take_digits(text, 0, 3, 8);
  value += byte ? static_cast<char>(*byte) : '\\';
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool escape = text.size() >= 3 && text[0] == '%' &&
                        std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    bytes += escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(escape ? 3 : 1);
  }
  return bytes;
}

}  // namespace base
