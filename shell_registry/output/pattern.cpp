#include "shell_registry/output/pattern.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <re2/re2.h>

#include "shell_registry/output/newlines.hpp"
#include "shell_registry/output/prefilter.hpp"

namespace shell_registry {
namespace {

// When RE2's automaton outgrows its cache, a byte of text costs up to 20 ns for each position in the pattern.
constexpr std::size_t positions_times_slice = 2 << 20;
constexpr std::size_t max_slice = 128 << 10;
constexpr std::size_t max_positions = 2000;

RE2::Options pattern_options() {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_never_nl(true);
  options.set_never_capture(true);
  options.set_max_mem(2 << 20);
  return options;
}

std::optional<std::size_t> first_match(const RE2& pattern, std::string_view text, std::size_t begin,
                                       std::size_t end) {
  re2::StringPiece match;
  if (!pattern.Match({text.data(), text.size()}, begin, end, RE2::UNANCHORED, &match, 1)) return std::nullopt;
  return static_cast<std::size_t>(match.data() - text.data());
}

/// Whether the pattern may tell the ends of the text from the ends of a line.
bool anchors_to_text(std::string_view source) {
  static const RE2 anchors(R"(\\[Az]|\(\?[a-zA-Z]*-)");
  return source.find_first_of("\\?") != std::string_view::npos &&
         RE2::PartialMatch({source.data(), source.size()}, anchors);
}

/// The length of the escape, the class or the single byte that `source` starts with.
std::size_t token_length(std::string_view source) {
  const auto after = [&](std::string_view closing, std::size_t from) {
    const std::size_t found = source.find(closing, from);
    return found == std::string_view::npos ? source.size() : found + closing.size();
  };
  if (source.starts_with("\\Q")) return after("\\E", 2);
  if (source.starts_with('\\')) return std::min<std::size_t>(2, source.size());
  if (!source.starts_with('[')) return 1;
  static const RE2 a_class(R"((?s)\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\])", RE2::Latin1);
  re2::StringPiece rest(source.data(), source.size());
  return RE2::Consume(&rest, a_class) ? source.size() - rest.size() : source.size();
}

/// `source`, with a `$` that matches before carriage returns too. RE2 has no option for that.
std::string for_any_line_end(const std::string& source) {
  if (source.find('$') == std::string::npos && source.find("\\z") == std::string::npos) return source;
  // A pattern that names a carriage return, such as `[^\r]$`, is about the line ends themselves, so leave it
  // as it is.
  static const RE2 names_return(R"(\r|(?:^|[^\\])(?:\\\\)*\\(?:r|x0[dD]|x\{0*[dD]\}|015))", RE2::Latin1);
  if (RE2::PartialMatch(source, names_return)) return source;
  std::string widened;
  for (std::string_view rest = source; !rest.empty();) {
    const std::string_view token = rest.substr(0, token_length(rest));
    if (token == "$" || token == "\\z") {
      widened.append("(?:\\r*").append(token).append(")");
    } else {
      widened += token;
    }
    rest.remove_prefix(token.size());
  }
  return widened;
}

std::size_t count_states(const RE2& pattern) {
  std::vector<int> histogram;
  pattern.ProgramFanout(&histogram);
  return std::accumulate(histogram.begin(), histogram.end(), std::size_t{0});
}

/// At how many places in the pattern a search can be at once: about its characters, with repeats written out.
std::size_t count_positions(const std::string& source, const RE2& compiled) {
  // In UTF-8 a dot or a class has several states, of which a search is in one. In Latin-1 it has one.
  RE2::Options options = pattern_options();
  options.set_encoding(RE2::Options::EncodingLatin1);
  const RE2 by_bytes(source, options);
  const RE2& measured = by_bytes.ok() ? by_bytes : compiled;
  // Counting takes quadratic time for a long run of optional characters.
  const auto size = static_cast<std::size_t>(measured.ProgramSize());
  const bool is_long = size > 8 * max_positions;
  const std::size_t states = (is_long ? size : count_states(measured)) / (by_bytes.ok() ? 1 : 3);
  // A search is in few of the words of a list at once, so spelt-out characters count for an eighth.
  const std::size_t spelt =
      std::min<std::size_t>(states, std::ranges::count_if(source, [](char byte) {
                              return std::string_view(".?*+[]{}()\\").find(byte) == std::string_view::npos;
                            }));
  return states - spelt + spelt / 8;
}

}  // namespace

struct Pattern::Compiled {
  explicit Compiled(const std::string& source) : in_line(source, pattern_options()) {
    if (!in_line.ok()) return;
    positions = count_positions(source, in_line);
    if (positions > max_positions) return;
    if (!anchors_to_text(source)) in_lines.emplace("(?m)" + source, pattern_options());
    prefilter = Prefilter(source);
  }

  RE2 in_line;
  /// Searches many lines at once, which is several times faster.
  std::optional<RE2> in_lines;
  Prefilter prefilter;
  std::size_t positions = 0;
};

std::variant<Pattern, std::string> Pattern::compile(std::string_view source) {
  auto compiled = std::make_shared<const Compiled>(for_any_line_end(std::string(source)));
  // RE2's message quotes the pattern, so get it from the caller's text and not from our widened one.
  if (!compiled->in_line.ok()) {
    const RE2 as_given(std::string(source), pattern_options());
    return as_given.ok() ? compiled->in_line.error() : as_given.error();
  }
  if (compiled->positions > max_positions) {
    return "pattern too large: with its repeats written out, it has over " + std::to_string(max_positions) +
           " characters";
  }
  return Pattern(std::move(compiled));
}

std::size_t Pattern::slice() const {
  // Slices overlap by half, which must hold a match as long as the pattern.
  const std::size_t min_slice = 2 * (compiled_->positions + 1);
  return std::clamp(positions_times_slice / (compiled_->positions + 1), min_slice, max_slice);
}

bool Pattern::matches(std::string_view line) const {
  return RE2::PartialMatch({line.data(), line.size()}, compiled_->in_line);
}

std::optional<std::size_t> Pattern::find(std::string_view lines, std::size_t begin, std::size_t end) const {
  const auto& [in_line, in_lines, prefilter, positions] = *compiled_;
  const bool at_once = in_lines && in_lines->ok();
  for (std::size_t start = line_start(lines, begin); begin <= end;) {
    const std::size_t stop =
        std::min(lines.find('\n', begin + (at_once ? Prefilter::batch_bytes : 0)), lines.size());
    const std::string_view some = lines.substr(start, stop - start);
    if (prefilter.may_match(some)) {
      const auto found =
          first_match(at_once ? *in_lines : in_line, some, begin - start, std::min(stop, end) - start);
      if (found) return start + *found;
    }
    begin = start = stop + 1;
  }
  return std::nullopt;
}

}  // namespace shell_registry
