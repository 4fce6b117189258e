#include "shell_registry/output/error_finder.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t findings_with_text = 8;
constexpr std::size_t findings_when_shrunk = 32;
constexpr std::size_t max_shapes = 512;
/// After this many lines that differ only in their numbers, further ones rank lower, so that they can't crowd
/// out a different error.
constexpr int max_alike = 3;

std::uint64_t shape_of(std::string_view line) {
  std::array<char, ErrorFinder::max_line_bytes + 1> kept;
  std::size_t size = 0;
  for (const char byte : line) {
    kept[size] = byte;
    size += static_cast<unsigned char>(byte - '0') > 9 ? 1 : 0;
  }
  return std::hash<std::string_view>()({kept.data(), size});
}

}  // namespace

void ErrorFinder::scan(std::string_view text, std::uint64_t offset, std::uint64_t line) {
  const auto hold = [&](std::string_view part) {
    open_line_ += part.substr(0, max_line_bytes - open_line_.size());
  };
  std::size_t begin = 0;
  if (!open_line_.empty()) {
    begin = line_end(text, 0);
    hold(text.substr(0, begin));
    if (begin++ == text.size()) return;
    scan_lines(open_line_, open_offset_, line++);
    open_line_.clear();
  }
  const std::size_t end =
      text.find('\n', begin) == std::string_view::npos ? begin : line_start(text, text.size());
  scan_lines(text.substr(begin, end - begin), offset + begin, line);
  hold(text.substr(end));
  open_offset_ = offset + end;
}

void ErrorFinder::forget() {
  for (auto& findings : found_) std::vector<ErrorLine>().swap(findings);
  decltype(shapes_)().swap(shapes_);
}

void ErrorFinder::restore(const ErrorFinder& earlier) {
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    std::vector<ErrorLine> all;
    std::ranges::set_union(earlier.found_[rank], found_[rank], std::back_inserter(all), {},
                           &ErrorLine::offset, &ErrorLine::offset);
    all.resize(std::min(all.size(), max_findings_a_rank));
    found_[rank] = std::move(all);
  }
}

void ErrorFinder::shrink() {
  open_line_.shrink_to_fit();
  std::string().swap(last_line_);
  for (auto& findings : found_) {
    findings.resize(std::min(findings.size(), findings_when_shrunk));
    findings.shrink_to_fit();
  }
  decltype(shapes_)().swap(shapes_);
}

void ErrorFinder::scan_lines(std::string_view lines, std::uint64_t offset, std::uint64_t line) {
  if (lines.empty() || found_[certain].size() == max_findings_a_rank) return;
  constexpr std::size_t none = std::string_view::npos;
  std::size_t word = find_error_word(lines, 0).value_or(none);
  std::size_t sign = find_error_sign(lines, 0).value_or(none);
  for (std::size_t counted = 0;
       std::min(word, sign) != none && found_[certain].size() < max_findings_a_rank;) {
    const std::size_t clue = std::min(word, sign);
    const std::size_t begin = line_start(lines, clue);
    const std::size_t end = line_end(lines, clue);
    line += count_newlines(lines.substr(counted, begin - counted));
    const std::string_view text = lines.substr(begin, std::min(end - begin, max_line_bytes));
    if (is_pointer(text)) {
      remember_last_line(lines.substr(0, begin), offset);
      judge(last_line_, last_offset_, line - 1, judge_pointed_line);
    } else if (clue - begin < max_line_bytes) {
      judge(text, offset + begin, line, judge_line);
    }
    counted = end;
    if (word < end) word = find_error_word(lines, end).value_or(none);
    if (sign < end) sign = find_error_sign(lines, end).value_or(none);
  }
  remember_last_line(lines, offset);
}

void ErrorFinder::remember_last_line(std::string_view lines, std::uint64_t offset) {
  if (lines.empty()) return;
  const std::string_view last = last_lines(lines, 1);
  last_line_ = last.substr(0, std::min(line_end(last, 0), max_line_bytes));
  last_offset_ = offset + lines.size() - last.size();
}

void ErrorFinder::judge(std::string_view text, std::uint64_t offset, std::uint64_t line,
                        Verdict (*judge_text)(std::string_view)) {
  if (line <= noted_line_) return;
  const std::uint64_t hash = shape_of(text) + (judge_text == judge_line ? 0 : 1);
  auto shape = shapes_.find(hash);
  if (shape == shapes_.end()) {
    if (shapes_.size() == max_shapes) shapes_.clear();
    shape = shapes_.emplace(hash, Shape{judge_text(text)}).first;
  }
  auto& [verdict, seen] = shape->second;
  const bool is_new = seen < max_alike;
  if (is_new) ++seen;
  if (verdict == Verdict::harmless || (verdict == Verdict::possible && !is_new)) return;

  auto& findings = found_[verdict == Verdict::possible ? possible : (is_new ? certain : like_earlier)];
  if (findings.size() == max_findings_a_rank) return;
  noted_line_ = line;
  const bool keeps_text = is_new && findings.size() < findings_with_text;
  findings.push_back({line, offset, std::string(keeps_text ? base::utf8::first(text, text.size()) : "")});
}

}  // namespace shell_registry
