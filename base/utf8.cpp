#include "base/utf8.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <boost/nowide/utf/utf.hpp>
#include <libtsm.h>

namespace shell_registry::unicode {

using Utf8 = boost::nowide::utf::utf_traits<char>;

char32_t decode(std::string_view text) {
  auto begin = text.begin();
  const auto code = Utf8::decode(begin, text.end());
  return boost::nowide::utf::is_valid_codepoint(code) ? code : replacement;
}

void append(std::string& text, char32_t code) {
  Utf8::encode(code, std::back_inserter(text));
}

int width(char32_t code) {
  // libtsm searches two tables for each character, which would take most of the time spent on such text.
  thread_local std::array<std::pair<char32_t, int>, 512> recent{};
  auto& [known, columns] = recent[code % recent.size()];
  if (std::exchange(known, code) != code) columns = static_cast<int>(tsm_ucs4_get_width(code));
  return columns;
}

std::size_t count(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string_view first(std::string_view text, std::size_t characters) {
  std::size_t end = 0;
  for (; characters > 0 && end < text.size() && end + length(text[end]) <= text.size(); --characters) {
    end += length(text[end]);
  }
  return text.substr(0, end);
}

std::string_view last(std::string_view text, std::size_t characters) {
  std::size_t begin = text.size();
  for (std::size_t at = text.size(); characters > 0 && at > 0;) {
    if (is_continuation(text[--at])) continue;
    begin = at;
    --characters;
  }
  return text.substr(begin);
}

}  // namespace shell_registry::unicode
