#include "shell_registry/secrets/spelling.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace shell_registry {
namespace {

constexpr char escape_byte = '\033';
constexpr std::size_t max_gap_bytes = 256;
constexpr std::size_t max_sequence_bytes = 48;
/// A line break after fewer characters than this is not a wrap. Otherwise `seq 8` would spell the password
/// 12345678.
constexpr std::size_t min_wrapped_row = 8;
/// This many characters of a secret can't match by chance, so they count as a match without the rest. That
/// also keeps a repetitive text from being compared at length at every byte.
constexpr std::size_t telling_characters = 64;
/// For an apostrophe, sh writes '"'"'.
constexpr int max_quoting_bytes = 4;

bool is_parameter_byte(char byte) {
  return byte >= ' ' && byte <= '?';
}

/// The control sequence or choice of character set that starts at `at`, as far as it has come.
std::string_view sequence_at(std::string_view bytes, std::size_t at) {
  const std::string_view most = bytes.substr(at, max_sequence_bytes);
  if (!most.starts_with("\033[")) return most.substr(0, most.starts_with("\033(") ? 3 : 2);
  return most.substr(0, std::find_if_not(most.begin() + 2, most.end(), is_parameter_byte) - most.begin() + 1);
}

bool is_setting(std::string_view sequence) {
  return (sequence.starts_with("\033[") && sequence.ends_with('m')) || sequence == "\033(B" ||
         sequence == "\033[?25l" || sequence == "\033[?25h";
}

/// Extends the gap over the next escape sequence, if that only draws. Any other, such as a query that a
/// program waits on, must not be held back.
bool take_sequence(std::string_view bytes, Gap& gap) {
  const std::string_view sequence = sequence_at(bytes, gap.end);
  const bool is_control = sequence.starts_with("\033[");
  const bool unfinished = gap.end + sequence.size() == bytes.size() &&
                          (sequence.size() == 1 || sequence == "\033[" || is_parameter_byte(sequence.back()));
  const bool moves =
      is_control && std::string_view("ABCDEGHdf").find(sequence.back()) != std::string_view::npos;
  if (!unfinished && !moves && !is_setting(sequence) && !(is_control && sequence.ends_with('K')))
    return false;
  gap.moves |= moves;
  gap.leaves_row |= moves;
  gap.end += sequence.size();
  return true;
}

Duration hold_for(std::size_t characters, bool moved_away) {
  if (!moved_away) return hold::for_start_of(characters);
  return characters <= hold::chance_characters ? Duration() : hold::briefly;
}

/// The length of the escaped white space, such as `\n`, that `bytes` starts with, or 0. A backslash at the
/// very end counts, since its letter may be yet to come.
std::size_t blank_escape_length(std::string_view bytes) {
  if (!bytes.starts_with('\\')) return 0;
  return bytes.size() == 1 ? 1 : base::is_one_of(bytes[1], "nrt ") ? 2 : 0;
}

struct Escape {
  std::string spelling;
  /// How many bytes it stands for.
  std::size_t meant;
};

/// The escape for the start of `wanted` that `bytes` starts with, as far as they have come: a shell's \303,
/// or JSON's \u00e9.
std::optional<Escape> escape_at(std::string_view bytes, std::string_view wanted) {
  if (!bytes.starts_with('\\') || base::is_letter_or_digit(wanted.front())) return std::nullopt;
  const auto spell = [](const char* format, unsigned code) {
    std::array<char, 16> text{};
    return std::string(text.data(), std::snprintf(text.data(), text.size(), format, code));
  };
  const char32_t code = base::utf8::decode(wanted).value_or(base::utf8::replacement);
  for (const Escape& escape : {Escape{spell("\\%03o", static_cast<unsigned char>(wanted.front())), 1},
                               Escape{spell("\\u%04x", code), base::utf8::length(wanted.front())}}) {
    if (escape.meant <= wanted.size() &&
        escape.spelling.starts_with(base::lower_case(bytes.substr(0, escape.spelling.size()))))
      return escape;
  }
  return std::nullopt;
}

/// Whether the byte may stand between two characters of a quoted text.
bool is_quoting(char byte, char before, char after) {
  if (byte == '\\') return before == '\\' || before == '\'' || !base::is_letter_or_digit(after);
  const auto is_quote = [](char character) { return character == '\'' || character == '"'; };
  return is_quote(byte) && (is_quote(before) || is_quote(after));
}

/// Skips the gaps, spaces and tabs at `at`. Escapes such as `\n` are skipped too, unless the wanted text goes
/// on with a backslash.
std::size_t skip_white_space(std::string_view bytes, std::size_t at, std::string_view wanted_after) {
  const bool takes_escapes = !wanted_after.starts_with('\\');
  const std::size_t limit = std::min(bytes.size(), at + max_gap_bytes);
  while (at < limit) {
    const std::size_t blank = bytes[at] == ' ' || bytes[at] == '\t' ? 1
                              : takes_escapes                       ? blank_escape_length(bytes.substr(at))
                                                                    : 0;
    const std::size_t next = blank > 0 ? at + blank : gap_at(bytes, at).end;
    if (next == at) break;
    at = next;
  }
  return at;
}

}  // namespace

void SecretMatch::merge(const SecretMatch& other) {
  if (other.end > end) {
    end = other.end;
    name = other.name;
  }
  hold = std::max(hold, other.hold);
}

Gap gap_at(std::string_view bytes, std::size_t at) {
  Gap gap{at};
  while (gap.end < bytes.size() && gap.end - at < max_gap_bytes) {
    const char byte = bytes[gap.end];
    if (byte == escape_byte) {
      if (take_sequence(bytes, gap)) continue;
      break;
    }
    // readline and zsh force a wrap with a space and go back over it. fish indents the next row.
    const char next = gap.end + 1 < bytes.size() ? bytes[gap.end + 1] : '\r';
    const bool pads = byte == ' ' && (next == '\r' || next == '\b' || gap.breaks_line);
    if (!pads && byte != '\r' && byte != '\b' && byte != '\n') break;
    gap.moves = true;
    if (byte == '\n') gap.leaves_row = gap.breaks_line = true;
    ++gap.end;
  }
  return gap;
}

SecretMatch match_spelling(std::string_view bytes, std::size_t at, std::string_view wanted) {
  std::size_t matched = 0;
  std::size_t end = 0;
  std::size_t next_break = 0;
  int quoting_bytes = 0;
  // Another way to force a wrap is to write the next character, go back, and write it again.
  char may_repeat = 0;
  const auto so_far = [&](std::optional<Duration> hold = {}) {
    return SecretMatch{.end = matched >= telling_characters ? end : 0, .hold = hold};
  };
  const auto take = [&](std::size_t length) {
    at += length;
    if (wanted[matched++] != ' ') end = at;
    quoting_bytes = 0;
  };
  while (matched < wanted.size()) {
    if (at == bytes.size()) return so_far(hold_for(matched, false));
    const char character = wanted[matched];
    if (const std::size_t next =
            character == ' ' ? skip_white_space(bytes, at, wanted.substr(matched + 1)) : at;
        next > at) {
      if (next == bytes.size()) return so_far(hold_for(matched, false));
      take(next - at);
    } else if (bytes[at] == character) {
      if (character != may_repeat) may_repeat = 0;
      take(1);
    } else if (matched == 0) {  // NOLINT(bugprone-branch-clone): the order of these cases matters
      return {};
    } else if (const Gap gap = gap_at(bytes, at); gap.end > at) {
      if (gap.breaks_line && matched < next_break) return so_far();
      if (gap.end == bytes.size()) return so_far(hold_for(matched, gap.moves));
      if (gap.breaks_line) next_break = matched + min_wrapped_row;
      if (gap.moves && !gap.breaks_line) may_repeat = wanted[matched - 1];
      at = gap.end;
    } else if (may_repeat != 0 && bytes[at] == may_repeat) {
      may_repeat = 0;
      ++at;
    } else if (const auto escape = escape_at(bytes.substr(at), wanted.substr(matched))) {
      if (at + escape->spelling.size() > bytes.size()) return so_far(hold_for(matched, false));
      matched += escape->meant - 1;
      take(escape->spelling.size());
    } else if (is_quoting(bytes[at], wanted[matched - 1], character) &&
               ++quoting_bytes <= max_quoting_bytes) {
      ++at;
    } else {
      return so_far();
    }
  }
  return {.end = at};
}

bool TextCursor::take(std::string_view text) {
  TextCursor ahead = *this;
  const bool is_there = std::ranges::all_of(text, [&](char wanted) { return ahead.next() == wanted; });
  if (is_there) *this = ahead;
  ran_out_ = ahead.ran_out_;
  return is_there;
}

void TextCursor::skip_colours() {
  const std::size_t limit = std::min(bytes_.size(), taken_ + max_gap_bytes);
  for (Gap gap{place_};
       gap.end < limit && bytes_[gap.end] == escape_byte && take_sequence(bytes_, gap) && !gap.moves;)
    place_ = gap.end;
}

bool is_in_sequence(std::string_view bytes, std::size_t at) {
  for (std::size_t start = at; start > 0 && at - start < max_sequence_bytes;) {
    const char byte = bytes[--start];
    if (byte == escape_byte) return start + sequence_at(bytes, start).size() > at;
    if (byte != '[' && !is_parameter_byte(byte)) break;
  }
  return false;
}

std::string settings_in(std::string_view bytes) {
  std::string settings;
  for (auto at = bytes.find(escape_byte); at != std::string_view::npos;
       at = bytes.find(escape_byte, at + 1)) {
    if (const std::string_view sequence = sequence_at(bytes, at); is_setting(sequence)) settings += sequence;
  }
  return settings;
}

std::string text_in(std::string_view bytes, bool from_terminal) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const std::string_view rest = bytes.substr(at);
    const bool ends_line = rest.starts_with("\r\n") || rest.starts_with("\r\r\n");
    if (rest.front() == escape_byte) {
      at += sequence_at(bytes, at).size() - 1;
    } else if (rest.front() == '\b' || (rest.front() == '\r' && !ends_line)) {
      // A line editor goes back over the character with which it has forced a wrap.
      if (!text.empty()) text.pop_back();
    } else if (!from_terminal || !rest.starts_with("\r\n")) {
      text += rest.front();
    }
  }
  return text;
}

}  // namespace shell_registry
