#include "base/windows/charset.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <windows.h>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace base {
namespace {

// Windows has numbers for these, but converts the first four only for .NET, and lets ASCII have a high bit.
constexpr unsigned utf16le = 1200;
constexpr unsigned utf16be = 1201;
constexpr unsigned utf32le = 12000;
constexpr unsigned utf32be = 12001;
constexpr unsigned us_ascii = 20127;

constexpr std::array<std::pair<std::string_view, unsigned>, 18> named_code_pages{{
    {"utf8", CP_UTF8},
    {"utf16le", utf16le},
    {"utf16be", utf16be},
    {"utf32le", utf32le},
    {"utf32be", utf32be},
    {"ascii usascii", us_ascii},
    {"latin1", 28591},
    {"latin2", 28592},
    {"latin9", 28605},
    {"koi8r", 20866},
    {"koi8u", 21866},
    {"macintosh macroman", 10000},
    {"shiftjis sjis", 932},
    {"eucjp", 20932},
    {"gbk gb2312", 936},
    {"gb18030", 54936},
    {"euckr uhc", 949},
    {"big5", 950},
}};

/// The code page of a name such as cp850, windows1252 or iso885915.
std::optional<unsigned> numbered_code_page(std::string_view name) {
  constexpr unsigned before_iso8859 = 28590;
  constexpr unsigned first_with_shift_states = 50'000;
  for (const std::string_view prefix : {"cp", "windows", "ibm", "iso8859"}) {
    const auto number =
        name.starts_with(prefix) ? parse_number<unsigned>(name.substr(prefix.size())) : std::nullopt;
    if (!number) continue;
    const unsigned page = *number + (prefix == "iso8859" ? before_iso8859 : 0);
    if (page > CP_THREAD_ACP && page < first_with_shift_states && ::IsValidCodePage(page)) return page;
  }
  return std::nullopt;
}

/// How UTF-16 and UTF-32 lay a unit out in bytes.
struct UnitLayout {
  [[nodiscard]] char32_t read(std::string_view bytes) const {
    char32_t unit = 0;
    for (std::size_t at = 0; at < width; ++at)
      unit |= char32_t{static_cast<unsigned char>(bytes[at])} << shift(at);
    return unit;
  }
  void write(char32_t unit, std::string& output) const {
    for (std::size_t at = 0; at < width; ++at) output += static_cast<char>(unit >> shift(at));
  }
  [[nodiscard]] std::size_t shift(std::size_t at) const { return 8 * (is_big_endian ? width - 1 - at : at); }

  std::size_t width;
  bool is_big_endian;
};

std::optional<UnitLayout> unit_layout(unsigned page) {
  if (page == utf16le || page == utf16be) return UnitLayout{2, page == utf16be};
  if (page == utf32le || page == utf32be) return UnitLayout{4, page == utf32be};
  return std::nullopt;
}

char32_t from_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

std::wstring utf16_units(char32_t code) {
  if (code < 0x10000) return {static_cast<wchar_t>(code)};
  return {static_cast<wchar_t>(0xD800 + ((code - 0x10000) >> 10)),
          static_cast<wchar_t>(0xDC00 + (code & 0x3FF))};
}

std::optional<Charset::Character> decode_units(UnitLayout layout, std::string_view bytes) {
  if (bytes.size() < layout.width) return std::nullopt;
  const char32_t first = layout.read(bytes);
  if (layout.width == 2 && bytes.size() >= 4) {
    const char32_t second = layout.read(bytes.substr(2));
    if (IS_SURROGATE_PAIR(first, second)) return {{from_surrogates(first, second), 4}};
  }
  if (IS_HIGH_SURROGATE(first) || IS_LOW_SURROGATE(first) || first > 0x10FFFF) return std::nullopt;
  return {{first, layout.width}};
}

std::optional<Charset::Character> decode_code_page(unsigned page, std::string_view bytes) {
  for (std::size_t length = 1; length <= std::min(bytes.size(), Charset::max_character_bytes); ++length) {
    const std::string_view start = bytes.substr(0, length);
    std::array<wchar_t, 2> units{};
    const int count = ::MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, start.data(),
                                            static_cast<int>(start.size()), units.data(), units.size());
    if (count > 0) return {{count == 1 ? char32_t{units[0]} : from_surrogates(units[0], units[1]), length}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Charset> Charset::named(std::string_view name) {
  std::string bare = lower_case(name);
  std::erase_if(bare, [](char byte) { return !is_letter_or_digit(byte); });
  for (const auto& [names, page] : named_code_pages) {
    if (among(bare, names)) return Charset(page);
  }
  const auto page = numbered_code_page(bare);
  return page ? std::optional(Charset(*page)) : std::nullopt;
}

std::optional<Charset::Character> Charset::decode(std::string_view bytes) const {
  if (const auto layout = unit_layout(code_page_)) return decode_units(*layout, bytes);
  if (code_page_ != CP_UTF8 && code_page_ != us_ascii) return decode_code_page(code_page_, bytes);
  const auto code = utf8::decode(bytes);
  if (!code || (code_page_ == us_ascii && *code > 0x7F)) return std::nullopt;
  return {{*code, utf8::length(bytes.front())}};
}

bool Charset::encode(char32_t code, std::string& output) const {
  if (code_page_ == CP_UTF8) {
    utf8::append(output, code);
    return true;
  }
  const std::wstring units = utf16_units(code);
  if (const auto layout = unit_layout(code_page_)) {
    if (layout->width == 4)
      layout->write(code, output);
    else
      for (const wchar_t unit : units) layout->write(unit, output);
    return true;
  }
  std::array<char, max_character_bytes> buffer{};
  const int size = ::WideCharToMultiByte(code_page_, 0, units.data(), static_cast<int>(units.size()),
                                         buffer.data(), buffer.size(), nullptr, nullptr);
  // Windows writes a look-alike for a character that is missing, and not every code page can be told not to.
  const std::string_view bytes(buffer.data(), size);
  const auto read_back = bytes.empty() ? std::nullopt : decode(bytes);
  if (!read_back || read_back->code != code) return false;
  output += bytes;
  return true;
}

}  // namespace base
