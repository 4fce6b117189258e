#include "shell_registry/secrets/secrets.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "shell_registry/secrets/formats.hpp"
#include "shell_registry/secrets/leads.hpp"
#include "shell_registry/secrets/looks.hpp"
#include "shell_registry/secrets/variables.hpp"

namespace shell_registry {
namespace {

/// A longer value is kept in pieces, which bounds how much output is held back.
constexpr std::size_t max_value_piece = 16 << 10;
/// In a value of several lines, a word this long is a secret by itself, as a line of a key is.
constexpr std::size_t secret_word_bytes = 20;
/// A shorter piece would match too much ordinary text.
constexpr std::size_t min_piece_bytes = 4;
constexpr std::size_t min_typed_bytes = 6;

std::string with_single_spaces(std::string_view text) {
  std::string spaced;
  for (const char byte : base::trim(text)) {
    const bool is_space = byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
    if (!is_space || !spaced.ends_with(' ')) spaced += is_space ? ' ' : byte;
  }
  return spaced;
}

std::string without_quoting(std::string_view text) {
  std::string bare(text);
  std::erase_if(bare, may_interrupt);
  return bare;
}

}  // namespace

Secrets::Secrets() {
  starts_.allow(placeholder_prefix);
  for (const std::string_view prefix : format_prefixes()) starts_.allow(prefix);
  for (const std::string& keyword : lead_keywords()) starts_.allow(keyword);
}

void Secrets::learn(std::string_view name, std::string_view value) {
  const Telling telling = telling_of(name);
  value = base::trim(value);
  // A terminal's codes are kept in variables such as key_up.
  if (telling == Telling::not_at_all || value.starts_with('\033') ||
      base::utf8::count(value) < min_characters)
    return;
  if (looks_of(value) >= looks_needed_for(telling) && find_placeholder(value).empty())
    add(of_variables_, name, value);
}

void Secrets::learn_assignments(std::string_view script) {
  for (const auto& [name, value] : secret_assignments(script)) learn(name, value);
}

void Secrets::watch_for(const Placeholders::Entry& entry) {
  add(watched_, Placeholders::name_in(entry.label), entry.text);
}

void Secrets::learn_typed(std::string_view line, bool hidden) {
  std::string bare = without_quoting(line);
  if (bare.size() < min_typed_bytes) return;
  if (hidden && looks_of(line) != Looks::harmless) add(of_variables_, "typed input", line);
  if (typed_lines_.size() == max_typed_lines) typed_lines_.pop_front();
  typed_lines_.push_back(std::move(bare));
}

bool Secrets::was_typed(std::string_view text) const {
  const std::string bare = without_quoting(text);
  return std::ranges::any_of(typed_lines_, [&](const std::string& line) {
    return line.find(bare) != std::string::npos || bare.find(line) != std::string::npos;
  });
}

void Secrets::add(KnownValues& values, std::string_view name, std::string_view value) {
  const auto add_piece = [&](std::string_view piece) {
    if (piece.size() < min_piece_bytes) return;
    values.add(name, piece);
    starts_.allow(piece);
  };
  const std::string spaced = with_single_spaces(value);
  for (std::size_t at = 0; at == 0 || at + min_characters <= spaced.size(); at += max_value_piece)
    add_piece(base::trim(std::string_view(spaced).substr(at, max_value_piece)));
  if (value.find('\n') == std::string_view::npos) return;
  for (std::string_view rest = spaced; !rest.empty();) {
    const std::string_view word = base::take_until(rest, ' ');
    if (word.size() >= secret_word_bytes && looks_of(word) == Looks::random)
      add_piece(word.substr(0, max_value_piece));
  }
}

SecretMatch Secrets::match(std::string_view bytes, std::size_t at) const {
  SecretMatch best = of_variables_.match(bytes, at);
  best.merge(match_format(bytes, at));
  best.merge(watched_.match(bytes, at));
  return (best.end != 0 || best.hold) && is_in_sequence(bytes, at) ? SecretMatch() : best;
}

}  // namespace shell_registry
