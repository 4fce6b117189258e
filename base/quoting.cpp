#include "base/quoting.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include <boost/locale/utf.hpp>

namespace server {
namespace {

bool is_unseen(std::uint32_t code) {
  // Controls; no-break and other odd spaces; zero-width, line-breaking and direction marks; fillers and tags.
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 14> ranges{{{0x00, 0x1F},
                                                                            {0x7F, 0xA0},
                                                                            {0xAD, 0xAD},
                                                                            {0x61C, 0x61C},
                                                                            {0x115F, 0x1160},
                                                                            {0x180E, 0x180E},
                                                                            {0x2000, 0x200F},
                                                                            {0x2028, 0x202F},
                                                                            {0x205F, 0x206F},
                                                                            {0x3164, 0x3164},
                                                                            {0xFEFF, 0xFEFF},
                                                                            {0xFFA0, 0xFFA0},
                                                                            {0xFFF9, 0xFFFB},
                                                                            {0xE0000, 0xE007F}}};
  return std::ranges::any_of(ranges, [&](auto range) { return code >= range.first && code <= range.second; });
}

std::string escape_for(std::uint32_t code, bool is_byte) {
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), is_byte ? "\\x%02x" : code > 0xFFFF ? "\\U%08x" : "\\u%04x", code);
  return text.data();
}

}  // namespace

std::string visible(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string shown;
  for (auto next = text.begin(); next != text.end();) {
    const auto first = next;
    const auto code = utf::utf_traits<char>::decode(next, text.end());
    if (code == utf::illegal || code == utf::incomplete) {
      shown += escape_for(static_cast<unsigned char>(*first), true);
      next = first + 1;
    } else if (is_unseen(code)) {
      shown += escape_for(code, code < 0x80);
    } else {
      shown.append(first, next);
    }
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  return '"' + visible(mcp::clip(text)) + '"';
}

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("/._-+:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string seconds_text(std::chrono::nanoseconds duration) {
  const auto milliseconds = std::chrono::round<std::chrono::milliseconds>(duration);
  std::array<char, 32> text{};
  const double seconds = std::chrono::duration<double>(milliseconds).count();
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), seconds, std::chars_format::fixed).ptr};
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace server
