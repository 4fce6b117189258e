#include "shell_registry/secrets/start_filter.hpp"

#include <algorithm>
#include <cstring>

#include "shell_registry/secrets/spelling.hpp"

namespace shell_registry {
namespace {

// What follows a secret's first byte: its second, a space that forces a wrap, or any other interruption.
constexpr std::uint8_t spelled = 1;
constexpr std::uint8_t padded = 2;
constexpr std::uint8_t interrupted = 4;
constexpr int as_second_pair = 4;
/// With the space and the quotes, all that `match_spelling` lets come between two characters starts with one
/// of these.
constexpr std::string_view interruptions = "\033\r\n\b\t\\";

std::uint16_t byte_pair(const char* bytes) {
  std::uint16_t pair = 0;
  std::memcpy(&pair, bytes, sizeof pair);
  return pair;
}

}  // namespace

StartFilter::StartFilter() {
  for (const char back : {'\r', '\b'}) mark_pair(' ', back, padded << as_second_pair);
  for (const char interruption : interruptions) {
    for (int any = 0; any < 256; ++any)
      mark_pair(interruption, static_cast<char>(any), interrupted << as_second_pair);
  }
}

void StartFilter::allow(std::string_view text) {
  mark_pair(text[0], text[1], spelled);
  mark_pair(text[0], ' ', padded);
  for (const char third : {text[2], ' '}) mark_pair(text[1], third, spelled << as_second_pair);
  for (const char interruption : interruptions) {
    mark_pair(text[0], interruption, interrupted);
    mark_pair(text[1], interruption, spelled << as_second_pair);
  }
  // A quote is written in several ways, but each starts with a quote or a backslash.
  if (text.substr(0, 3).find_first_of("'\"") == std::string_view::npos) return;
  for (const char quote : {'\'', '"'}) {
    for (const char before : {text[0], text[1]})
      mark_pair(before, quote, spelled | spelled << as_second_pair);
    for (int any = 0; any < 256; ++any) mark_pair(quote, static_cast<char>(any), spelled << as_second_pair);
  }
}

void StartFilter::mark_pair(char first, char second, std::uint8_t bits) {
  pairs_[byte_pair(std::array{first, second}.data())] |= bits;
}

bool StartFilter::is_marked(char first, char second, std::uint8_t bits) const {
  return (pairs_[byte_pair(std::array{first, second}.data())] & bits) != 0;
}

std::size_t StartFilter::next(std::string_view bytes, std::size_t from) const {
  const auto pair_at = [&](std::size_t at) { return pairs_[byte_pair(bytes.data() + at)]; };
  const auto ways_at = [&](std::size_t at) { return pair_at(at) & (pair_at(at + 1) >> as_second_pair); };
  const auto any_of_four = [&](std::size_t at) {
    return ways_at(at) | ways_at(at + 1) | ways_at(at + 2) | ways_at(at + 3);
  };
  while (from + 2 < bytes.size()) {
    while (from + 10 < bytes.size() && (any_of_four(from) | any_of_four(from + 4)) == 0) from += 8;
    for (const std::size_t end = std::min(from + 8, bytes.size() - 2); from < end; ++from) {
      const int ways = ways_at(from);
      if (ways != 0 && ((ways & spelled) != 0 || goes_on(bytes, from))) return from;
    }
  }
  while (from < bytes.size() && !is_marked(bytes[from], ' ', padded)) ++from;
  return from;
}

/// Most lines and colours that end with a secret's first character are ruled out here, once for all secrets.
bool StartFilter::goes_on(std::string_view bytes, std::size_t at) const {
  const char first = bytes[at];
  if (is_marked(first, ' ', spelled)) return true;
  const std::size_t next = gap_at(bytes, at + 1).end;
  return next == bytes.size() || bytes[next] == first || bytes[next] == '\\' ||
         is_marked(first, bytes[next], spelled);
}

}  // namespace shell_registry
