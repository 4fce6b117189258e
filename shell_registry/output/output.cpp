#include "shell_registry/output/output.hpp"

#include <algorithm>
#include <limits>

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"
#include "shell_registry/output/spooled_transcript.hpp"
#include "shell_registry/output/summary.hpp"
#include "shell_registry/output/warning_folds.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t latest_line_reach = 4 << 10;
constexpr std::size_t latest_line_characters = 200;

Excerpt unread_excerpt(const SpooledTranscript& source, Limits limits, CutStyle style, bool has_succeeded) {
  const OutputView text = source.text();
  const auto [offset, line] = source.first_unread(text);
  if (auto whole = whole_text(text, offset, limits)) return {.text = std::move(*whole), .loss = text.loss()};
  ErrorFinder errors = source.errors(text);
  if (has_succeeded) errors.drop_possible();
  // Without an error, it may be the warnings that the caller is after.
  if (style.folds_warnings && !has_succeeded && !errors.found(ErrorFinder::certain).empty()) {
    if (auto folded = fold_warnings(text, offset, line, limits)) return std::move(*folded);
  }
  return summarise(text, offset, line, limits, errors);
}

Excerpt unread_extent(const SpooledTranscript& source) {
  const OutputView text = source.text();
  const auto [offset, line] = source.first_unread(text);
  Excerpt::Extent extent{.total_lines = text.lines()};
  if (offset < text.size()) {
    extent.omitted_lines = text.lines() - line + 1;
    extent.next_line = line;
  }
  return {.extent = extent, .loss = text.loss()};
}

}  // namespace

Output::Output(std::unique_ptr<SpooledTranscript> source) : source_(std::move(source)) {}

Output::~Output() = default;

void Output::write(std::string_view bytes) {
  source_->write(bytes);
}

void Output::finish() {
  source_->finish();
}

void Output::keep_alternate_screen(std::string_view screen) {
  source_->keep_alternate_screen(screen);
}

void Output::expect_echo(std::string_view typed, std::string screen) {
  source_->expect_echo(typed, std::move(screen));
}

void Output::align(int cursor_row) {
  source_->align(cursor_row);
}

std::uint64_t Output::size() const {
  return source_->size();
}

bool Output::take_overwritten_records() {
  return source_->take_lost_records();
}

bool Output::has_unread() const {
  const OutputView text = source_->text();
  return source_->first_unread(text).offset < text.size();
}

Excerpt Output::take_unread(std::size_t max_chars, std::optional<std::size_t> max_lines, CutStyle style,
                            bool has_succeeded) {
  Limits limits{max_chars, max_lines.value_or(std::numeric_limits<std::size_t>::max())};
  Excerpt excerpt = unread_excerpt(*source_, limits, style, has_succeeded);
  while (style.counts_bytes && limits.characters > 1) {
    const std::size_t characters = base::utf8::count(excerpt.text);
    const std::size_t counted = std::min(characters, limits.characters);
    const std::size_t bytes = counted + excerpt.text.size() - characters;
    if (bytes <= max_chars) break;
    limits.characters = std::max<std::size_t>(counted * max_chars / bytes * 15 / 16, 1);
    excerpt = unread_excerpt(*source_, limits, style, has_succeeded);
  }
  source_->mark_returned();
  return source_->with_file(std::move(excerpt));
}

Excerpt Output::take_silently() {
  Excerpt excerpt = unread_extent(*source_);
  source_->mark_returned();
  return source_->with_file(std::move(excerpt));
}

struct Output::Bookmark {
  Returned returned;
  ErrorFinder errors;
};

std::shared_ptr<const Output::Bookmark> Output::bookmark() const {
  return std::make_shared<const Bookmark>(Bookmark{source_->returned(), source_->settled_errors()});
}

void Output::rewind(const Bookmark& bookmark) {
  source_->rewind(bookmark.returned, bookmark.errors);
}

Output::Tail Output::tail(std::uint64_t end, std::size_t max_bytes) const {
  const OutputView text = source_->text();
  const OutputView::Gap& gap = text.gap();
  end = std::min(end, text.size());
  // More may have been lost since the caller was given `end`.
  if (end > gap.begin && end <= gap.end) return {.start = gap.begin, .follows_gap = true};

  const std::uint64_t floor = end > gap.end ? gap.end : 0;
  const std::uint64_t from = end - std::min<std::uint64_t>(end - floor, max_bytes);
  const std::string bytes = text.read(from, end - from);
  std::string_view kept = bytes;
  if (from > floor) {
    if (const std::size_t cut = first_lines(kept, 1).size(); cut < kept.size()) kept.remove_prefix(cut);
    kept = base::utf8::last(kept, max_bytes);  // The cut may have split a character.
  }
  if (from == floor && floor > 0) return {.text = bytes, .start = gap.begin, .follows_gap = true};
  return {.text = std::string(kept), .start = from + bytes.size() - kept.size()};
}

std::string Output::latest_line() const {
  const OutputView text = source_->text();
  std::string tail = text.last_characters(0, latest_line_reach, text.size());
  tail.erase(tail.find_last_not_of(" \t\r\n\v\f") + 1);
  return std::string(base::utf8::first(std::string_view(tail).substr(line_start(tail, tail.size())),
                                       latest_line_characters));
}

}  // namespace shell_registry
