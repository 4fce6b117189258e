#include "base/quoting.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace base {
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
  std::string shown;
  while (!text.empty()) {
    const auto code = utf8::decode(text);
    const std::size_t length = code ? utf8::length(text.front()) : 1;
    if (!code) {
      shown += escape_for(static_cast<unsigned char>(text.front()), true);
    } else if (is_unseen(*code)) {
      shown += escape_for(*code, *code < 0x80);
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  return '"' + visible(clip(text)) + '"';
}

std::string single_quoted(std::string_view text) {
  std::string quoted = "'";
  quoted.reserve(text.size() + 2);
  for (auto quote = text.find('\''); quote != std::string_view::npos; quote = text.find('\'')) {
    // Not '\'', whose two quotes in a row mean something else under zsh's RC_QUOTES.
    quoted.append(text.substr(0, quote)) += R"('"'"')";
    text.remove_prefix(quote + 1);
  }
  quoted.append(text) += '\'';
  return quoted;
}

std::string shell_word(std::string_view text) {
  const auto plain = [](char c) {
    return is_letter_or_digit(c) || std::string_view("/._-+:").find(c) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, plain) ? std::string(text) : single_quoted(text);
}

std::string windows_word(std::string_view text) {
  if (!text.empty() && !has_any(text, " \t\n\v\"")) return std::string(text);
  // Backslashes are escapes only where they lead up to a quote, which may be the closing one.
  std::string word = "\"";
  std::size_t backslashes = 0;
  for (const char byte : text) {
    if (byte == '"') word.append(backslashes + 1, '\\');
    backslashes = byte == '\\' ? backslashes + 1 : 0;
    word += byte;
  }
  return word.append(backslashes, '\\') + '"';
}

}  // namespace base
