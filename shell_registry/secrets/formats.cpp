#include "shell_registry/secrets/formats.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "shell_registry/secrets/private_key.hpp"
#include "shell_registry/secrets/token_formats.hpp"

namespace shell_registry {
namespace {

/// A longer run of a token's characters is data of another kind.
constexpr std::size_t max_token_bytes = 16 << 10;

struct Prefix {
  std::string_view text;
  const TokenFormat* format;
};

/// The prefixes of all token formats, indexed by their first byte.
const std::array<std::vector<Prefix>, 256>& token_prefixes() {
  static const auto prefixes = [] {
    std::array<std::vector<Prefix>, 256> all;
    for (const TokenFormat& format : token_formats) {
      for (std::string_view rest = format.prefixes; !rest.empty();) {
        const std::string_view prefix = base::take_until(rest, ' ');
        all[static_cast<unsigned char>(prefix.front())].push_back({prefix, &format});
      }
    }
    return all;
  }();
  return prefixes;
}

bool is_word_start(std::string_view bytes, std::size_t at) {
  if (at == 0 || !base::is_letter_or_digit(bytes[at - 1]) || is_in_sequence(bytes, at - 1)) return true;
  return bytes.substr(0, at).ends_with("\\n");
}

/// Follows the characters after a token's prefix.
class TokenBody {
 public:
  explicit TokenBody(const Prefix& prefix) : prefix_(prefix.text), format_(*prefix.format) {}

  SecretMatch match(std::string_view bytes, std::size_t at) {
    const std::size_t limit = at + max_token_bytes;
    for (end_ = at; at < limit;) {
      if (at == bytes.size()) return so_far(whole() ? hold::briefly : hold::longest);
      // The prefix comes again, and the next search will start there. Stopping here keeps a text that repeats
      // the prefix from taking quadratic time.
      if (!whole() && !base::is_letter_or_digit(bytes[at - 1]) && infix_length_ == 0 &&
          bytes.substr(at).starts_with(prefix_))
        break;
      if (take(bytes[at])) {
        // A full stop at the end may close the sentence, so it is not counted as part of the token.
        if (bytes[at++] != '.') end_ = at;
        continue;
      }
      // Once the token is long enough, the next row is more likely other text than the rest of the token.
      const Gap gap = gap_at(bytes, at);
      if (gap.end == at || (gap.leaves_row && (whole() || (gap.breaks_line && !may_wrap())))) break;
      if (gap.end == bytes.size() && gap.moves) return so_far(hold::briefly);
      if (gap.breaks_line) wrapped_at_ = length_;
      at = gap.end;
    }
    return so_far(std::nullopt);
  }

 private:
  static constexpr std::size_t min_row = 16;
  static constexpr std::size_t min_random_run = 16;

  [[nodiscard]] bool allows(char letter) const {
    using enum TokenFormat::Letters;
    return format_.letters == capitals ? base::is_capital(letter)
                                       : format_.letters == any || (letter | 0x20) <= 'f';
  }

  bool take(char byte) {
    if (base::is_letter(byte) ? !allows(byte)
                              : !base::is_digit(byte) && !base::is_one_of(byte, format_.punctuation))
      return false;
    ++length_;
    run_ = base::is_letter_or_digit(byte) ? run_ + 1 : 0;
    looks_random_ |=
        base::is_capital(byte) || run_ >= min_random_run || (base::is_digit(byte) && prefix_.size() > 3);
    if (infix_length_ < format_.infix.size())
      infix_length_ = byte == format_.infix[infix_length_] ? infix_length_ + 1 : 0;
    return true;
  }

  /// Whether the body so far makes a token. That of `sk-learn-tutorial-notebooks` or of ssh's
  /// `sk-ecdsa-sha2-nistp256` is long enough, but does not look random.
  [[nodiscard]] bool whole() const {
    return length_ >= format_.min_length && infix_length_ == format_.infix.size() && looks_random_;
  }

  /// Whether a line break here may be a wrap within the token. A word such as `sk-learn` must not join the
  /// lines after it to become one.
  [[nodiscard]] bool may_wrap() const {
    return (looks_random_ || format_.place == TokenFormat::Place::anywhere) &&
           (!wrapped_at_ || length_ >= *wrapped_at_ + min_row);
  }

  [[nodiscard]] SecretMatch so_far(std::optional<Duration> hold) const {
    return {whole() ? end_ : 0, format_.name, hold};
  }

  std::string_view prefix_;
  const TokenFormat& format_;
  std::size_t end_ = 0;
  std::size_t length_ = 0;
  /// The length of the current run of letters and digits.
  std::size_t run_ = 0;
  std::size_t infix_length_ = 0;
  std::optional<std::size_t> wrapped_at_;
  bool looks_random_ = false;
};

}  // namespace

std::vector<std::string_view> format_prefixes() {
  std::vector<std::string_view> texts{private_key_prefix};
  for (const auto& prefixes : token_prefixes()) {
    for (const Prefix& prefix : prefixes) texts.push_back(prefix.text);
  }
  return texts;
}

SecretMatch match_format(std::string_view bytes, std::size_t at) {
  if (bytes[at] == private_key_prefix.front()) return match_private_key(bytes, at);
  SecretMatch best;
  for (const Prefix& prefix : token_prefixes()[static_cast<unsigned char>(bytes[at])]) {
    if (at + 1 < bytes.size() && bytes[at + 1] != prefix.text[1] && !may_interrupt(bytes[at + 1])) continue;
    if (prefix.format->place == TokenFormat::Place::word_start && !is_word_start(bytes, at)) continue;
    SecretMatch start = match_spelling(bytes, at, prefix.text);
    // A prefix is not secret, and much output ends like the start of one, so hold it back only briefly.
    if (start.hold) start.hold = std::min(*start.hold, hold::briefly);
    best.merge(start.end == 0 ? start : TokenBody(prefix).match(bytes, start.end));
  }
  return best;
}

}  // namespace shell_registry
