#include "shell_registry/secrets/secrets.hpp"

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
  // Whatever `match_spelling` lets come between two characters.
  for (const char second : {text[1], '\033', '\r', '\n', '\b', '\t', ' ', '\\'}) {
    const std::array pair{text[0], second};
    starts_[byte_pair(pair.data())] |= second == text[1] ? spelled : interrupted;
  }
}

std::uint8_t Secrets::start_of(char first, char second) const {
  const std::array pair{first, second};
  return starts_[byte_pair(pair.data())];
}

std::size_t Secrets::next_candidate(std::string_view bytes, std::size_t from) const {
  const char* const data = bytes.data();
  const auto start_at = [&](std::size_t at) { return starts_[byte_pair(data + at)]; };
  while (from + 1 < bytes.size()) {
    if (from + 4 < bytes.size() &&
        (start_at(from) | start_at(from + 1) | start_at(from + 2) | start_at(from + 3)) == 0) {
      from += 4;
    } else if (const std::uint8_t start = start_at(from);
               start == 0 || (start == interrupted && !goes_on(bytes, from))) {
      ++from;
    } else {
      return from;
    }
  }
  return from < bytes.size() && start_of(bytes[from], '\r') != 0 ? from : bytes.size();
}

/// Most words that end with a secret's first character are ruled out here, once for all secrets.
bool Secrets::goes_on(std::string_view bytes, std::size_t at) const {
  const char first = bytes[at];
  if (bytes[at + 1] == '\\' || (start_of(first, ' ') & spelled) != 0) return true;
  const std::size_t next = gap_at(bytes, at + 1).end;
  return next == bytes.size() || bytes[next] == first || bytes[next] == '\\' ||
         (start_of(first, bytes[next]) & spelled) != 0;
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
