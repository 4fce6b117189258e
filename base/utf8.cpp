#include "base/utf8.hpp"

#include <algorithm>
#include <iterator>

#include <boost/nowide/utf/utf.hpp>

namespace base::utf8 {

using Utf8 = boost::nowide::utf::utf_traits<char>;

std::optional<char32_t> decode(std::string_view text) {
  auto begin = text.begin();
  const auto code = Utf8::decode(begin, text.end());
  return boost::nowide::utf::is_valid_codepoint(code) ? std::optional<char32_t>(code) : std::nullopt;
}

bool is_valid(std::string_view text) {
  while (decode(text)) text.remove_prefix(length(text.front()));
  return text.empty();
}

std::size_t unfinished_length(std::string_view bytes) {
  for (std::size_t size = 1; size < 4 && size <= bytes.size(); ++size) {
    const char byte = bytes[bytes.size() - size];
    if (!is_continuation(byte)) return length(byte) > size ? size : 0;
  }
  return 0;
}

void append(std::string& text, char32_t code) {
  Utf8::encode(code, std::back_inserter(text));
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

}  // namespace base::utf8
