#include "shell_registry/output/output.hpp"

#include <limits>

#include "shell_registry/output/newlines.hpp"
#include "shell_registry/output/readers.hpp"
#include "shell_registry/output/spooled_transcript.hpp"
#include "shell_registry/output/summary.hpp"
#include "shell_registry/output/watch.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t latest_line_reach = 4 << 10;
constexpr std::size_t latest_line_characters = 200;

Excerpt unread_excerpt(const Log& log, Limits limits) {
  const Text text = log.text();
  const auto [offset, line] = log.first_unread(text);
  return head_and_tail(text, offset, line, limits);
}

Excerpt unread_extent(const Log& log) {
  const Text text = log.text();
  const auto [offset, line] = log.first_unread(text);
  Excerpt::Extent extent{.total_lines = text.lines()};
  if (offset < text.size()) {
    extent.omitted_lines = text.lines() - line + 1;
    extent.next_line = line;
  }
  return {.extent = extent, .loss = text.loss()};
}

}  // namespace

Output::Output(std::unique_ptr<Log> log) : log_(std::move(log)) {}

Output::~Output() = default;

void Output::write(std::string_view bytes) {
  log_->write(bytes);
}

void Output::finish() {
  log_->finish();
}

void Output::expect_echo(std::string_view typed, std::string screen) {
  log_->expect_echo(typed, std::move(screen));
}

void Output::align(int cursor_row) {
  log_->align(cursor_row);
}

bool Output::has_unread() const {
  const Text text = log_->text();
  return log_->first_unread(text).offset < text.size();
}

Excerpt Output::take_unread(std::size_t max_chars, std::optional<std::size_t> max_lines) {
  Excerpt excerpt =
      unread_excerpt(*log_, {max_chars, max_lines.value_or(std::numeric_limits<std::size_t>::max())});
  log_->mark_returned();
  return log_->with_file(std::move(excerpt));
}

Excerpt Output::take_silently() {
  Excerpt excerpt = unread_extent(*log_);
  log_->mark_returned();
  return log_->with_file(std::move(excerpt));
}

std::unique_ptr<Output::Reader> Output::select(Selection selection) {
  if (selection.grep) return std::make_unique<GrepReader>(*log_, std::move(selection));
  return std::make_unique<PageReader>(*log_, std::move(selection));
}

std::unique_ptr<Output::Watch> Output::watch(Pattern pattern) {
  return std::make_unique<PatternWatch>(*log_, std::move(pattern));
}

std::string Output::latest_line() const {
  std::string tail = log_->text().last_characters(0, latest_line_reach);
  tail.erase(tail.find_last_not_of(" \t\n\v\f") + 1);
  return std::string(
      unicode::first(std::string_view(tail).substr(line_start(tail, tail.size())), latest_line_characters));
}

}  // namespace shell_registry
