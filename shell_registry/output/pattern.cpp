#include "shell_registry/output/pattern.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "shell_registry/output/newlines.hpp"
#include "shell_registry/output/prefilter.hpp"

namespace shell_registry {
namespace {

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

}  // namespace

struct Pattern::Compiled {
  explicit Compiled(const std::string& source) : in_line(source, pattern_options()) {
    if (!in_line.ok()) return;
    if (!anchors_to_text(source)) in_lines.emplace("(?m)" + source, pattern_options());
    prefilter = Prefilter(source);
  }

  RE2 in_line;
  /// Searches many lines at once, which is several times faster.
  std::optional<RE2> in_lines;
  Prefilter prefilter;
};

std::variant<Pattern, std::string> Pattern::compile(std::string_view source) {
  auto compiled = std::make_shared<const Compiled>(std::string(source));
  if (!compiled->in_line.ok()) return compiled->in_line.error();
  return Pattern(std::move(compiled));
}

bool Pattern::matches(std::string_view line) const {
  return RE2::PartialMatch({line.data(), line.size()}, compiled_->in_line);
}

std::optional<std::size_t> Pattern::find(std::string_view lines, std::size_t begin, std::size_t end) const {
  const auto& [in_line, in_lines, prefilter] = *compiled_;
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
