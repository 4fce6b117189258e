#include "shell_registry/output/error_listing.hpp"

#include <algorithm>
#include <iterator>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_error_characters = 500;
/// An error is not worth listing if less than this can be shown of it.
constexpr std::size_t min_error_characters = 40;
constexpr std::size_t max_neighbour_characters = 200;
/// How far on each side of an error's start its context is looked for.
constexpr std::uint64_t context_reach = 4 << 10;
/// How far back an error's heading is looked for. Hundreds of warnings may lie between the two.
constexpr std::uint64_t heading_reach = 128 << 10;
/// Of the `fact_reach_lines` lines after an error, at most `max_facts` are listed for giving its place or
/// values.
constexpr std::uint64_t fact_reach_lines = 40;
constexpr int max_facts = 8;
constexpr std::size_t max_possible_errors = 10;
constexpr std::string_view cut_sign = "[...]";

/// An empty line of a CRLF file counts as indented, so that it does not end a report.
bool is_indented(std::string_view line) {
  return line.starts_with(' ') || line.starts_with('\t') || line == "\r";
}

/// Removes the last line from `lines`, which ends with a newline, and returns it without that newline.
std::string_view take_last_line(std::string_view& lines) {
  const std::string_view line = last_lines(lines, 1);
  lines.remove_suffix(line.size());
  return line.substr(0, line.size() - 1);
}

}  // namespace

ErrorListing::ErrorListing(const OutputView& text, const ErrorFinder& errors, std::uint64_t first,
                           std::uint64_t last, Limits limits)
    : text_(text), errors_(errors), first_(first), last_(last), room_(limits) {
  for (const auto rank : {ErrorFinder::certain, ErrorFinder::possible, ErrorFinder::like_earlier}) {
    std::vector<ErrorLine> findings = in_range(rank);
    if (findings.empty()) continue;
    if (rank == ErrorFinder::possible) findings.resize(std::min(findings.size(), max_possible_errors));
    // Later errors often follow from the first, so it gets enough to be understood alone.
    if (entries_.empty()) {
      add_error(findings.front());
      add_facts(findings.front());
      add_context(findings.front(), {.before = 2, .after = 6});
    }
    for (const ErrorLine& finding : findings) {
      add_error(finding);
      add_facts(finding);
    }
    for (const ErrorLine& finding : findings) add_context(finding, {.before = 1, .after = 2});
  }
}

std::vector<ErrorFinder::ErrorLine> ErrorListing::in_range(ErrorFinder::Rank rank) const {
  std::vector<ErrorLine> findings;
  std::ranges::copy_if(errors_.found(rank), std::back_inserter(findings), [&](const ErrorLine& finding) {
    return finding.line >= first_ && finding.line <= last_;
  });
  return findings;
}

void ErrorListing::add_error(const ErrorLine& finding) {
  if (const auto listed = entries_.find(finding.line); listed != entries_.end()) {
    listed->second[listed->second.find_first_of("-:")] = ':';
    return;
  }
  const std::string kept = text_.characters_from(finding.offset, max_error_characters + 1);
  const bool is_whole =
      kept.find('\n') != std::string::npos || !text_.gap().contains(finding.offset + kept.size());
  const std::string_view line = is_whole ? std::string_view(kept).substr(0, line_end(kept, 0)) : finding.text;
  if (line.empty() || add(finding.line, ':', line, max_error_characters) || !entries_.empty()) return;
  const std::size_t frame = std::to_string(finding.line).size() + cut_sign.size() + 2;
  if (room_.characters >= frame + min_error_characters)
    add(finding.line, ':', line, room_.characters - frame);
}

void ErrorListing::add_facts(const ErrorLine& finding) {
  if (!entries_.contains(finding.line)) return;
  add_heading(finding);
  const std::string following = lines_after(finding);
  std::string_view lines = following;
  int facts = 0;
  for (std::uint64_t step = 1; step <= fact_reach_lines && facts < max_facts && !lines.empty(); ++step) {
    const std::string_view line = base::take_until(lines, '\n');
    if (tells_more_of_error(line)) {
      ++facts;
      add(finding.line + step, '-', line, max_neighbour_characters);
    } else if (!line.empty() && !is_indented(line)) {
      break;
    }
  }
}

/// ESLint and Jest name a file once, and indent what they have to say of it.
void ErrorListing::add_heading(const ErrorLine& finding) {
  if (!is_indented(text_.read(finding.offset, 1))) return;
  const std::string preceding = lines_before(finding, heading_reach);
  std::string_view lines = preceding;
  for (std::uint64_t step = 1; !lines.empty(); ++step) {
    const std::string_view line = take_last_line(lines);
    if (!line.empty() && !is_indented(line))
      return void(add(finding.line - step, '-', line, max_neighbour_characters));
  }
}

void ErrorListing::add_context(const ErrorLine& finding, Context context) {
  if (!entries_.contains(finding.line)) return;
  const std::string following = lines_after(finding);
  std::string_view lines = following;
  for (std::uint64_t step = 1; step <= context.after && !lines.empty(); ++step) {
    if (!add(finding.line + step, '-', base::take_until(lines, '\n'), max_neighbour_characters)) break;
  }
  const std::string preceding = lines_before(finding, context_reach);
  lines = preceding;
  for (std::uint64_t step = 1; step <= context.before && !lines.empty(); ++step) {
    if (!add(finding.line - step, '-', take_last_line(lines), max_neighbour_characters)) break;
  }
}

std::string ErrorListing::lines_before(const ErrorLine& finding, std::uint64_t reach) const {
  const std::uint64_t from = finding.offset - std::min(finding.offset, reach);
  std::string preceding = text_.read(from, finding.offset - from);
  if (from + preceding.size() != finding.offset) return {};
  return preceding.erase(0, from == 0 ? 0 : first_lines(preceding, 1).size());
}

std::string ErrorListing::lines_after(const ErrorLine& finding) const {
  std::string following = text_.read(finding.offset, context_reach);
  following.resize(line_start(following, following.size()));
  return following.erase(0, first_lines(following, 1).size());
}

bool ErrorListing::add(std::uint64_t line, char separator, std::string_view text,
                       std::size_t max_characters) {
  if (line < first_ || line > last_) return false;
  if (entries_.contains(line)) return true;
  const std::string_view shown = base::utf8::first(text, max_characters);
  std::string entry = std::to_string(line) + separator;
  ((entry += shown) += shown.size() < text.size() ? cut_sign : "") += '\n';
  if (!room_.spend(Limits::of(entry))) return false;
  entries_[line] = std::move(entry);
  return true;
}

void ErrorListing::narrow(std::uint64_t first, std::uint64_t last) {
  first_ = first;
  last_ = last;
  if (!has_error_in(first, last)) entries_.clear();
  std::erase_if(entries_, [&](const auto& entry) { return entry.first < first || entry.first > last; });
}

bool ErrorListing::has_error_in(std::uint64_t first, std::uint64_t last) const {
  return std::ranges::any_of(entries_, [&](const auto& listed) {
    const auto& [line, entry] = listed;
    return line >= first && line <= last && entry[entry.find_first_of("-:")] == ':';
  });
}

std::string ErrorListing::text() const {
  std::string text;
  for (const auto& [line, entry] : entries_) text += entry;
  return text;
}

Limits ErrorListing::size() const {
  return Limits::of(text());
}

std::optional<std::uint64_t> ErrorListing::first_unlisted() const {
  std::optional<std::uint64_t> first;
  for (const auto rank : {ErrorFinder::certain, ErrorFinder::like_earlier}) {
    for (const ErrorLine& finding : in_range(rank)) {
      if (!entries_.contains(finding.line)) first = std::min(first.value_or(finding.line), finding.line);
    }
  }
  return first;
}

}  // namespace shell_registry
