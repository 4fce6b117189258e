#include "shell_registry/secrets/formats.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "shell_registry/secrets/private_key.hpp"

namespace shell_registry {
namespace {

/// A longer run of a token's characters is data of another kind.
constexpr std::size_t max_token_bytes = 16 << 10;

/// A prefix, and then letters, digits and `punctuation`.
struct TokenFormat {
  std::string_view name;
  std::string_view prefix;
  std::size_t min_length;
  std::string_view punctuation;
  /// The prefix is so ordinary that it counts only at the start of a word.
  bool starts_word = false;
  /// Must come somewhere after the prefix.
  std::string_view infix;
};

constexpr std::array token_formats{
    TokenFormat{"GitHub token", "ghp_", 36},
    TokenFormat{"GitHub token", "gho_", 36},
    TokenFormat{"GitHub token", "ghu_", 36},
    TokenFormat{"GitHub token", "ghs_", 36},
    TokenFormat{"GitHub token", "ghr_", 36},
    TokenFormat{"GitHub token", "github_pat_", 36, "_"},
    TokenFormat{"GitLab token", "glpat-", 20, "_-"},
    TokenFormat{"AWS access key", "AKIA", 16, "", true},
    TokenFormat{"AWS access key", "ASIA", 16, "", true},
    TokenFormat{"Google API key", "AIza", 35, "_-", true},
    TokenFormat{"Google access token", "ya29.", 30, "_-", true},
    TokenFormat{"Slack token", "xoxb-", 10, "-"},
    TokenFormat{"Slack token", "xoxp-", 10, "-"},
    TokenFormat{"Slack token", "xoxa-", 10, "-"},
    TokenFormat{"Slack token", "xapp-1-", 10, "-"},
    TokenFormat{"Stripe key", "sk_live_", 16},
    TokenFormat{"Stripe key", "sk_test_", 16},
    TokenFormat{"Stripe key", "rk_live_", 16},
    TokenFormat{"API key", "sk-", 20, "_-", true},
    TokenFormat{"npm token", "npm_", 36, "", true},
    TokenFormat{"PyPI token", "pypi-AgE", 50, "_-"},
    TokenFormat{"Hugging Face token", "hf_", 34, "", true},
    TokenFormat{"age key", "AGE-SECRET-KEY-1", 58},
    TokenFormat{"JSON Web Token", "eyJ", 30, "_-.", true, ".ey"},
};

bool is_word_start(std::string_view bytes, std::size_t at) {
  if (at == 0 || !base::is_letter_or_digit(bytes[at - 1]) || is_in_sequence(bytes, at - 1)) return true;
  return bytes.substr(0, at).ends_with("\\n");
}

/// Follows the characters after a token's prefix.
class TokenBody {
 public:
  explicit TokenBody(const TokenFormat& format) : format_(format) {}

  SecretMatch match(std::string_view bytes, std::size_t at) {
    const std::size_t limit = at + max_token_bytes;
    for (end_ = at; at < limit;) {
      if (at == bytes.size()) return so_far(whole() ? hold::briefly : hold::longest);
      if (take(bytes[at])) {
        end_ = ++at;
        continue;
      }
      // Once it is long enough, the next row is more likely other text than more of it.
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

  bool take(char byte) {
    if (!base::is_letter_or_digit(byte) && format_.punctuation.find(byte) == std::string_view::npos)
      return false;
    ++length_;
    looks_random_ |= (byte >= '0' && byte <= '9') || (byte >= 'A' && byte <= 'Z');
    if (infix_length_ < format_.infix.size())
      infix_length_ = byte == format_.infix[infix_length_] ? infix_length_ + 1 : 0;
    return true;
  }

  /// Not `sk-learn-tutorial-notebooks`.
  [[nodiscard]] bool whole() const {
    const bool may_be_words = format_.prefix == "sk-" && !looks_random_;
    return length_ >= format_.min_length && infix_length_ == format_.infix.size() && !may_be_words;
  }

  /// A word such as `sk-learn` is no token for having other lines after it.
  [[nodiscard]] bool may_wrap() const {
    return (looks_random_ || !format_.starts_word) && (!wrapped_at_ || length_ >= *wrapped_at_ + min_row);
  }

  [[nodiscard]] SecretMatch so_far(std::optional<Duration> hold) const {
    return {whole() ? end_ : 0, format_.name, hold};
  }

  const TokenFormat& format_;
  std::size_t end_ = 0;
  std::size_t length_ = 0;
  std::size_t infix_length_ = 0;
  std::optional<std::size_t> wrapped_at_;
  bool looks_random_ = false;
};

}  // namespace

std::vector<std::string_view> format_prefixes() {
  std::vector<std::string_view> prefixes{private_key_prefix};
  for (const TokenFormat& format : token_formats) prefixes.push_back(format.prefix);
  return prefixes;
}

SecretMatch match_format(std::string_view bytes, std::size_t at) {
  if (bytes[at] == private_key_prefix.front()) return match_private_key(bytes, at);
  SecretMatch best;
  for (const TokenFormat& format : token_formats) {
    if (format.prefix.front() != bytes[at] || (format.starts_word && !is_word_start(bytes, at))) continue;
    SecretMatch prefix = match_spelling(bytes, at, format.prefix);
    // A prefix gives nothing away.
    if (prefix.hold) prefix.hold = std::min(*prefix.hold, hold::a_while);
    best.merge(prefix.end == 0 ? prefix : TokenBody(format).match(bytes, prefix.end));
  }
  return best;
}

}  // namespace shell_registry
