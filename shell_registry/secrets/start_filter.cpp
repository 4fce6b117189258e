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
/// Whatever `match_spelling` allows between two characters starts with one of these, a space or a quote.
constexpr std::string_view interruptions = "\033\r\n\b\t\\";

std::uint16_t byte_pair(const char* bytes) {
  std::uint16_t pair = 0;
  std::memcpy(&pair, bytes, sizeof pair);
  return pair;
}

std::uint16_t hash_of_three(char first, char second, char third) {
  return static_cast<std::uint16_t>(byte_pair(std::array{first, second}.data()) * 40'503U +
                                    static_cast<unsigned char>(third));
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
  triples_.set(hash_of_three(text[0], text[1], text[2]));
  if (std::ranges::none_of(text.substr(0, 3), may_interrupt)) return;
  has_quotable_start_.set(static_cast<unsigned char>(text[0]));
  // A quote is written in several ways, but each starts with a quote or a backslash.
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
      if (ways_at(from) != 0 && goes_on(bytes, from)) return from;
    }
  }
  while (from < bytes.size() && !is_marked(bytes[from], ' ', padded)) ++from;
  return from;
}

/// Rules out two kinds of false candidate, once for all texts: the two pairs may belong to different texts,
/// and after a colour or a line break the bytes may not go on as any text does.
bool StartFilter::goes_on(std::string_view bytes, std::size_t at) const {
  std::array<char, 3> start{bytes[at]};
  for (std::size_t count = 1; count < start.size(); ++count) {
    ++at;
    if (at < bytes.size() && may_interrupt(bytes[at])) {
      if (has_quotable_start_[static_cast<unsigned char>(start.front())]) return true;
      const Gap gap = gap_at(bytes, at);
      at = gap.end;
      // A line editor may now repeat a character.
      if (gap.moves && !gap.breaks_line) return true;
    }
    if (at == bytes.size() || bytes[at] == '\\') return true;
    start[count] = bytes[at];
    if (count == 1 && !is_marked(start[0], start[1], spelled)) return false;
  }
  return triples_[hash_of_three(start[0], start[1], start[2])];
}

}  // namespace shell_registry
