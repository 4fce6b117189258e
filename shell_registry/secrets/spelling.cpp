#include "shell_registry/secrets/spelling.hpp"

#include <algorithm>
#include <cctype>

namespace shell_registry {
namespace {

constexpr char escape_byte = '\033';
constexpr std::size_t max_gap_bytes = 256;
constexpr std::size_t max_sequence_bytes = 48;
/// Lines that are shorter are no wraps, or else `seq 8` would spell the password 12345678.
constexpr std::size_t min_wrapped_row = 8;
/// Many lines end with a secret's first few characters, and none of them should be late for that.
constexpr std::size_t chance_characters = 3;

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

/// Adds the sequence at the gap's end to it, unless it does more than draw: a query, say, must not wait.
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
  if (characters <= chance_characters) return moved_away ? Duration() : hold::a_while;
  return moved_away ? hold::briefly : hold::longest;
}

/// Past the gaps, spaces and tabs at `at`.
std::size_t skip_white_space(std::string_view bytes, std::size_t at) {
  const std::size_t limit = std::min(bytes.size(), at + max_gap_bytes);
  while (at < limit) {
    const std::size_t next = bytes[at] == ' ' || bytes[at] == '\t' ? at + 1 : gap_at(bytes, at).end;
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
  std::size_t next_break = 0;
  // Another way to force a wrap is to write the next character, go back, and write it again.
  char may_repeat = 0;
  while (matched < wanted.size()) {
    if (at == bytes.size()) return {.hold = hold_for(matched, false)};
    const char character = wanted[matched];
    if (const std::size_t end = character == ' ' ? skip_white_space(bytes, at) : at; end > at) {
      if (end == bytes.size()) return {.hold = hold_for(matched, false)};
      at = end;
      ++matched;
    } else if (bytes[at] == character) {
      if (character != may_repeat) may_repeat = 0;
      ++at;
      ++matched;
    } else if (matched == 0) {  // NOLINT(bugprone-branch-clone): the order of these cases matters
      return {};
    } else if (const Gap gap = gap_at(bytes, at); gap.end > at) {
      if (gap.breaks_line && matched < next_break) return {};
      if (gap.end == bytes.size()) return {.hold = hold_for(matched, gap.moves)};
      if (gap.breaks_line) next_break = matched + min_wrapped_row;
      if (gap.moves && !gap.breaks_line) may_repeat = wanted[matched - 1];
      at = gap.end;
    } else if (may_repeat != 0 && bytes[at] == may_repeat) {
      may_repeat = 0;
      ++at;
    } else if (bytes[at] == '\\' && bytes[at - 1] != '\\' &&
               std::ispunct(static_cast<unsigned char>(character)) != 0) {
      ++at;  // As `declare -p` and JSON quote it.
    } else {
      return {};
    }
  }
  return {.end = at};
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

}  // namespace shell_registry
