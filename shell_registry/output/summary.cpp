#include "shell_registry/output/summary.hpp"

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

// Head and tail end on a line boundary, unless that would cost more than half of them.

std::string_view head_of(std::string_view text, Limits limits) {
  text = first_lines(base::utf8::first(text, limits.characters), limits.lines);
  const std::size_t whole = line_start(text, text.size());
  return whole >= text.size() / 2 ? text.substr(0, whole) : text;
}

std::string_view tail_of(std::string_view text, bool starts_line, std::uint64_t max_lines) {
  const std::uint64_t lines = count_lines(text);
  if (lines > max_lines) return text.substr(first_lines(text, lines - max_lines).size());
  const std::size_t fragment = starts_line ? 0 : first_lines(text, 1).size();
  return fragment <= text.size() / 2 ? text.substr(fragment) : text;
}

}  // namespace

Excerpt head_and_tail(const OutputView& text, std::uint64_t offset, std::uint64_t line, Limits limits) {
  std::string start = text.characters_from(offset, limits.characters);
  if (offset + start.size() == text.size() && count_lines(start) <= limits.lines) {
    return {.text = std::move(start), .loss = text.loss()};
  }
  const auto starts_line = [&](std::uint64_t at) { return at == 0 || text.read(at - 1, 1) == "\n"; };

  const std::string_view head = head_of(start, {limits.characters / 2, limits.lines / 2});
  const std::uint64_t head_end = offset + head.size();
  const std::string end = text.last_characters(head_end, limits.characters - base::utf8::count(head));
  const std::string_view tail =
      tail_of(end, starts_line(text.size() - end.size()), limits.lines - count_lines(head));
  const std::uint64_t tail_begin = text.size() - tail.size();

  const std::uint64_t first = line + count_newlines(head);
  const std::uint64_t last =
      text.lines() - count_lines(tail) + (tail.empty() || starts_line(tail_begin) ? 0 : 1);
  Excerpt excerpt{
      .text = std::string(head),
      .extent = {{.total_lines = text.lines(), .omitted_lines = last - first + 1, .next_line = first}},
      .loss = text.loss()};
  add_remark(excerpt.text,
             std::to_string(tail_begin - head_end) + " bytes omitted, in " + name_lines(first, last));
  excerpt.text += tail;
  return excerpt;
}

void add_remark(std::string& text, const std::string& remark) {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text += "[... " + remark + " ...]\n";
}

std::string name_lines(std::uint64_t first, std::uint64_t last) {
  if (first == last) return "line " + std::to_string(first);
  return "lines " + std::to_string(first) + " to " + std::to_string(last);
}

}  // namespace shell_registry
