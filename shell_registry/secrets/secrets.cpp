#include "shell_registry/secrets/secrets.hpp"

#include <algorithm>
#include <cstring>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "shell_registry/secrets/formats.hpp"
#include "shell_registry/secrets/variables.hpp"

namespace shell_registry {
namespace {

/// A longer value is kept in pieces, which bounds how much output is held back.
constexpr std::size_t max_value_piece = 16 << 10;
/// In a value of several lines, a word this long is a secret by itself, as a line of a key is.
constexpr std::size_t secret_word_bytes = 20;

// What follows a secret's first byte: its second, a space that forces a wrap, or any other interruption.
constexpr std::uint8_t spelled = 1;
constexpr std::uint8_t padded = 2;
constexpr std::uint8_t interrupted = 4;
constexpr int as_second_pair = 4;
/// With the space, all that `match_spelling` lets come between two characters starts with one of these.
constexpr std::string_view interruptions = "\033\r\n\b\t\\";

std::uint16_t byte_pair(const char* bytes) {
  std::uint16_t pair = 0;
  std::memcpy(&pair, bytes, sizeof pair);
  return pair;
}

std::string with_single_spaces(std::string_view text) {
  std::string spaced;
  for (const char byte : base::trim(text)) {
    const bool is_space = byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
    if (!is_space || !spaced.ends_with(' ')) spaced += is_space ? ' ' : byte;
  }
  return spaced;
}

}  // namespace

Secrets::Secrets() {
  for (const char back : {'\r', '\b'}) mark_pair(' ', back, padded << as_second_pair);
  for (const char interruption : interruptions) {
    for (int any = 0; any < 256; ++any)
      mark_pair(interruption, static_cast<char>(any), interrupted << as_second_pair);
  }
  for (const std::string_view prefix : format_prefixes()) allow_start(prefix);
}

void Secrets::learn(std::string_view name, std::string_view value) {
  // A terminal's codes are kept in variables such as key_up.
  if (!names_secret(name) || value.starts_with('\033')) return;
  const std::string spaced = with_single_spaces(value);
  for (std::size_t at = 0; at < spaced.size(); at += max_value_piece)
    add(name, base::trim(std::string_view(spaced).substr(at, max_value_piece)));
  if (base::trim(value).find('\n') == std::string_view::npos) return;
  for (std::string_view rest = spaced; !rest.empty();) {
    const std::string_view word = base::take_until(rest, ' ');
    if (word.size() >= secret_word_bytes) add(name, word.substr(0, max_value_piece));
  }
}

void Secrets::learn_assignments(std::string_view script) {
  for (const auto& [name, value] : secret_assignments(script)) learn(name, value);
}

void Secrets::add(std::string_view name, std::string_view value) {
  if (base::utf8::count(value) < min_characters || names_.contains(value)) return;
  const auto added = names_.emplace(value, base::clip(name)).first;
  oldest_first_.push_back(added);
  by_first_byte_[static_cast<unsigned char>(value.front())].push_back(added);
  bytes_ += value.size();
  allow_start(value);

  for (; oldest_first_.size() > max_values || bytes_ > max_bytes; oldest_first_.pop_front()) {
    const auto oldest = oldest_first_.front();
    std::erase(by_first_byte_[static_cast<unsigned char>(oldest->first.front())], oldest);
    bytes_ -= oldest->first.size();
    names_.erase(oldest);
  }
}

void Secrets::allow_start(std::string_view text) {
  mark_pair(text[0], text[1], spelled);
  mark_pair(text[0], ' ', padded);
  for (const char third : {text[2], ' '}) mark_pair(text[1], third, spelled << as_second_pair);
  for (const char interruption : interruptions) {
    mark_pair(text[0], interruption, interrupted);
    mark_pair(text[1], interruption, spelled << as_second_pair);
  }
}

void Secrets::mark_pair(char first, char second, std::uint8_t bits) {
  pairs_[byte_pair(std::array{first, second}.data())] |= bits;
}

bool Secrets::is_marked(char first, char second, std::uint8_t bits) const {
  return (pairs_[byte_pair(std::array{first, second}.data())] & bits) != 0;
}

std::size_t Secrets::next_candidate(std::string_view bytes, std::size_t from) const {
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
bool Secrets::goes_on(std::string_view bytes, std::size_t at) const {
  const char first = bytes[at];
  if (is_marked(first, ' ', spelled)) return true;
  const std::size_t next = gap_at(bytes, at + 1).end;
  return next == bytes.size() || bytes[next] == first || bytes[next] == '\\' ||
         is_marked(first, bytes[next], spelled);
}

SecretMatch Secrets::match(std::string_view bytes, std::size_t at) const {
  SecretMatch best;
  for (const auto& known : by_first_byte_[static_cast<unsigned char>(bytes[at])]) {
    SecretMatch found = match_spelling(bytes, at, known->first);
    found.name = known->second;
    best.merge(found);
  }
  best.merge(match_format(bytes, at));
  return (best.end != 0 || best.hold) && is_in_sequence(bytes, at) ? SecretMatch() : best;
}

}  // namespace shell_registry
