#include "shell_registry/output/error_words.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>

#include <re2/re2.h>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

using base::is_letter_or_digit;

struct ErrorWord {
  /// In lower case.
  std::string_view text;
  /// The offset in `text` of the four bytes that the search looks for. They should be rare in other words.
  std::size_t clue;
};

constexpr auto error_words = std::to_array<ErrorWord>({
    {"error", 1},
    {"err!", 0},
    {"fail", 0},
    {"fatal", 0},
    {"panic", 1},
    {"exception", 1},
    {"traceback", 3},
    {"undefined reference", 11},
    {"not ok", 2},
    {"not found", 4},
    {"no such file", 3},
    {"permission denied", 11},
    {"segmentation fault", 0},
    {"core dumped", 6},
    {": *** ", 0},
    {"✖ ", 0},
    {"✗ ", 0},
    {"✘ ", 0},
    {"✕ ", 0},
    {"● ", 0},
});

constexpr int trigram_hash_bits = 14;

/// Hashes the three bytes at `at`, ignoring their letter case. It reads a fourth byte too.
constexpr std::uint32_t trigram_hash(const char* at) {
  const auto byte = [&](int index) -> std::uint32_t { return static_cast<unsigned char>(at[index]); };
  // The fourth byte lets the compiler use one load, and the multiplier's low zeros shift it out again.
  const std::uint32_t bytes = byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24;
  return ((bytes | 0x202020U) * 0x9E377900U) >> (32 - trigram_hash_bits);
}

/// For each trigram's hash, the word whose clue has it, counted from 1. The search looks at every second
/// place, so it meets one of the two trigrams in each clue.
constexpr auto clue_owners = [] {
  std::array<std::uint8_t, 1 << trigram_hash_bits> owners{};
  std::uint8_t number = 0;
  for (const auto& [text, clue] : error_words) {
    ++number;
    for (const std::size_t at : {clue, clue + 1}) {
      std::uint8_t& owner = owners[trigram_hash(text.data() + at)];
      if (owner != 0) throw std::logic_error("two clues share a hash, so one of them must move");
      owner = number;
    }
  }
  return owners;
}();

char lowered_byte(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

bool has_at(std::string_view text, std::size_t at, std::string_view word) {
  return at <= text.size() && std::ranges::equal(text.substr(at, word.size()), word, {}, lowered_byte);
}

/// Whether the word is part of a name or a path, or its count is zero, as in "no errors" and "Failures: 0".
bool is_idle_mention(std::string_view text, std::size_t begin, std::size_t end) {
  const auto at = [&](std::size_t index) { return index < text.size() ? text[index] : '\n'; };
  if (!is_letter_or_digit(text[begin])) return false;
  // Look only this far for the word's ends. Real reports have no longer words, and a huge word with many
  // mentions would take quadratic time.
  constexpr std::size_t reach = 64;
  const std::size_t middle = begin;
  while (middle - begin < reach && is_letter_or_digit(at(begin - 1))) --begin;
  while (end - middle < reach && is_letter_or_digit(at(end))) ++end;
  const auto joins = [](char byte) { return byte == '_' || byte == '/' || byte == '-'; };
  const bool is_label = at(end) == ':' && at(end + 1) != ':';
  if (joins(at(end)) || (joins(at(begin - 1)) && !is_label) ||
      (at(end) == '.' && is_letter_or_digit(at(end + 1))))
    return true;

  for (const std::string_view none : {"0 ", "no ", "zero ", "without "}) {
    const char before = at(begin - none.size() - 1);
    if (!is_label && has_at(text, begin - none.size(), none) && !is_letter_or_digit(before) &&
        before != '.' && before != ':')
      return true;
  }
  std::size_t value = end;
  while (value < end + 4 && std::string_view(":= \"").find(at(value)) != std::string_view::npos) ++value;
  return std::ranges::any_of(
      std::to_array<std::string_view>({"0", "none", "null", "nil", "false"}), [&](std::string_view none) {
        const std::size_t after = value + none.size();
        // "ERROR: 0 rows were found" is a sentence, where "failed=0 skipped=1" is a count.
        const bool goes_on = at(after) == ' ' && is_letter_or_digit(at(after + 1)) && at(value - 1) == ' ';
        return has_at(text, value, none) && !is_letter_or_digit(at(after)) && !goes_on &&
               !is_letter_or_digit(at(after) == '.' ? at(after + 1) : ' ');
      });
}

unsigned clue_owner_at(const char* at) {
  return clue_owners[trigram_hash(at)];
}

/// The first place, at an even distance from `at`, that has a clue's trigram. The last three bytes are not
/// tried.
std::size_t next_clue(std::string_view lines, std::size_t at) {
  for (; at + 18 <= lines.size(); at += 16) {
    const char* const bytes = lines.data() + at;
    unsigned any = 0;
#pragma GCC unroll 8
    for (std::size_t step = 0; step < 16; step += 2) any |= clue_owner_at(bytes + step);
    if (any != 0) break;
  }
  while (at + 4 <= lines.size() && clue_owner_at(lines.data() + at) == 0) at += 2;
  return at;
}

/// Whether `at` is the colon of `cart.go:12` or of `E: `. Two bytes before it and one after it must be
/// readable. It has no branch, so that a loop over it is vectorised.
unsigned char is_sign(const char* at) {
  const auto between = [](char byte, char first, char last) -> unsigned char {
    return static_cast<unsigned char>(byte - first) <= static_cast<unsigned char>(last - first) ? 1 : 0;
  };
  const auto small = static_cast<char>(at[-1] | 0x20);
  const auto is_place = between(small, 'a', 'z') & between(at[1], '0', '9');
  const auto is_level = between(small, 'e', 'e') & between(at[1], ' ', ' ') & between(at[-2], '\n', ' ');
  return between(*at, ':', ':') & (is_place | is_level);
}

/// What Docker, Compose or a task runner puts before each line of a program.
constexpr std::string_view runner_prefix = R"(^(#\d+ [\d.]+ |\d+\.\d+ |\[[^\]]+\] |\S+ +\| )?)";
/// A file, a line and a column, as compilers give them.
constexpr std::string_view place_pattern = R"([^\s:]+\.\w+:\d+:\d+: )";
/// A warning or a note, in each language that gcc 12 speaks.
constexpr std::string_view mild_label =
    "((?i:warning|note|remark|hint|info)|advarsel|bemærk|Warnung|Anmerkung|προειδοποίηση|σημείωση|aviso|nota|"
    "varoitus|huom|attention|upozorenje|napomena|peringatan|catatan|警告|備考|附注|附註|"
    "let op|предупреждение|"
    "замечание|упозорење|напомена|varning|anm|UYARI|bilgi|попередження|зауваження|cảnh báo|ghi chú)"
    R"(( \w+)?[\s\x{A0}]?(:|：))";

std::string joined(std::initializer_list<std::string_view> parts) {
  return base::join(parts, "");
}

bool is_found(const RE2& pattern, std::string_view line) {
  return RE2::PartialMatch({line.data(), line.size()}, pattern);
}

}  // namespace

std::optional<std::size_t> find_error_word(std::string_view lines, std::size_t from) {
  for (std::size_t at = next_clue(lines, from); at + 3 <= lines.size(); at = next_clue(lines, at + 2)) {
    const std::array<char, 4> trigram{lines[at], lines[at + 1], lines[at + 2], '\0'};
    const unsigned owner = clue_owner_at(trigram.data());
    if (owner == 0) continue;
    const auto& [text, clue] = error_words[owner - 1];
    for (const std::size_t back : {clue, clue + 1}) {
      const std::size_t begin = at - back;
      if (at >= from + back && has_at(lines, begin, text) &&
          !is_idle_mention(lines, begin, begin + text.size()))
        return begin;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> find_error_sign(std::string_view lines, std::size_t from) {
  constexpr std::size_t stride = 64;
  if (from <= 1 && (lines.starts_with("E: ") || lines.starts_with("e: "))) return 1;
  for (std::size_t at = std::max<std::size_t>(from, 2); at + 1 < lines.size();) {
    for (unsigned char any = 0; at + stride < lines.size(); at += stride) {
      for (std::size_t step = 0; step < stride; ++step) any |= is_sign(lines.data() + at + step);
      if (any != 0) break;
    }
    for (const std::size_t end = std::min(at + stride, lines.size() - 1); at < end; ++at) {
      if (is_sign(lines.data() + at) != 0) return at;
    }
  }
  return std::nullopt;
}

Verdict judge_line(std::string_view line) {
  static const RE2 harmless(joined(
      {// A passing test.
       R"(^\s*(ok|PASS|PASSED|--- PASS|=== RUN|# Subtest|\[ +(OK|RUN) +\])[ :]|^\s*(✔|✓|√|● Console)|\.\.\. ok\r?$| PASSED\b)"
       // A warning or a note, and the source that a compiler quotes.
       R"(|^(\S+ )?(?i:warn|warning|note|help)(\[\S+\])?[: ]|: (warning|note)( \w+)?: |\[WARN(ING)?\]|^\s*\d* \|( |\r?$))"
       R"(|^w: |^\s+\d+:\d+ +warning |\d: (\w+Warning: |)",
       mild_label, ")"}));
  // Go, Kotlin, apt, ruff, and gcc in any language, need no word for it.
  static const RE2 wordless(joined({runner_prefix, "([Ee]: |", place_pattern, R"(\S))"}));
  static const RE2 certain(
      // Compilers and linkers: "error:", "error[E0308]:", "error TS2322:".
      R"((?i:\b(error|fatal|panic))(\[\w+\]| [A-Z]+\d+)?:([^:]|$)|undefined reference|CMake Error|: \*\*\* |^npm error )"
      // Logs, linters and test runners.
      R"(|(^|[\s\[(|=])(ERROR|ERR!|FATAL|FAIL|FAILED|FAILURE|PANIC)($|[\s\]:!.|)])|level"?[=:] ?"?(error|fatal))"
      R"(|^\s*(not ok\b|✖|✗|✘|✕)|^ +● |^\s+\d+:\d+ +error )"
      // Programs that die.
      R"(|\w(Error|Exception)(: | \[)|Exception in thread|Traceback \(most|panicked at)"
      R"(|Segmentation fault|core dumped|command not found)");
  // A comment, a statement or a declaration, as `cat` and `grep -n` print them.
  static const RE2 source_code(
      R"(^([^\s:]+:\d+:|[-+])?\s*((#|//+|/?\*+|;+) |(raise|throw|return|except|catch|if|case|echo|def) )"
      R"(|[\w.:!]+\(\w?["'`]|error\??: [\w.\[\]<>| ]+[,;=]))");
  static const RE2 possible(joined(
      {R"((?i:\b(errors?|fail(s|ed|ing|ures?)?|fatal|exception|not found|no such file|permission denied)\b)|)",
       runner_prefix, R"([^\s:]+\.\w+:\d+: \S)"}));

  const bool has_form = is_found(certain, line);
  const bool is_certain = is_found(wordless, line) || (has_form && !is_found(source_code, line));
  if ((!is_certain && !has_form && !is_found(possible, line)) || is_found(harmless, line))
    return Verdict::harmless;
  return is_certain ? Verdict::certain : Verdict::possible;
}

bool is_pointer(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(' '), line.size())).starts_with("--> ");
}

Verdict judge_pointed_line(std::string_view line) {
  static const RE2 mild(joined({R"(^\s*($|help:|warning\[|)", mild_label, ")"}));
  return is_found(mild, line) ? Verdict::harmless : Verdict::certain;
}

bool tells_more_of_error(std::string_view line) {
  static const RE2 fact(
      R"((?i)^\s*(--> |[-+] +\S|E  +\S|(expected|received|actual|got|want|left|right)\b[\w ]*:|\w+_test\.go:\d+: ))");
  return is_found(fact, line);
}

}  // namespace shell_registry
