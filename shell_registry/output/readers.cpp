#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "base/utf8.hpp"
#include "shell_registry/output/blocks.hpp"
#include "shell_registry/output/grep_listing.hpp"
#include "shell_registry/output/newlines.hpp"
#include "shell_registry/output/output.hpp"
#include "shell_registry/output/spooled_transcript.hpp"
#include "shell_registry/output/summary.hpp"

namespace shell_registry {
namespace {

/// What is shown on each side of a match, in a line that can't be shown whole.
constexpr std::size_t match_context = 200;

std::uint64_t first_line(const Selection& selection, const OutputView& text) {
  const auto from = static_cast<std::uint64_t>(selection.from_line);
  if (selection.from_line >= 0) return std::max<std::uint64_t>(from, 1);
  return text.lines() + 1 - std::min(0 - from, text.lines());
}

/// Consecutive lines, in one step.
class PageReader final : public Output::Reader {
 public:
  PageReader(SpooledTranscript& source, Selection selection)
      : source_(source), selection_(std::move(selection)) {}

  std::optional<Excerpt> step() override {
    Excerpt excerpt = page(source_.text());
    return source_.with_file(std::move(excerpt));
  }

 private:
  [[nodiscard]] Excerpt page(const OutputView& text) const {
    Excerpt excerpt{.loss = text.loss()};
    std::uint64_t line = first_line(selection_, text);
    const std::uint64_t offset = text.start_of(line);
    if (excerpt.loss && offset == text.gap().end) {
      const std::uint64_t resumed = text.line_of(offset);
      add_remark(excerpt.text, "text was lost in " + name_lines(std::min(line, resumed), resumed));
      line = resumed;
    }

    const std::string characters = text.characters_from(offset, selection_.max_chars);
    std::string_view shown =
        first_lines(characters, selection_.max_lines.value_or(std::numeric_limits<std::size_t>::max()));
    const bool cut = !shown.empty() && !shown.ends_with('\n') && offset + shown.size() < text.size();
    const std::size_t whole = cut ? line_start(shown, shown.size()) : shown.size();
    if (whole > 0) shown = shown.substr(0, whole);
    excerpt.text += shown;
    // The next page skips the rest of a line that is too long, or it would be this page again.
    if (cut && whole == 0) add_remark(excerpt.text, "the rest of " + name_lines(line, line) + " is omitted");

    const std::uint64_t next = line + count_lines(shown);
    excerpt.extent = {.total_lines = text.lines(),
                      .omitted_lines = text.lines() - count_lines(shown.substr(0, whole)),
                      .next_line = next <= text.lines() ? std::optional(next) : std::nullopt};
    return excerpt;
  }

  SpooledTranscript& source_;
  Selection selection_;
};

/// Matching lines with their numbers, a block at each step. It stops where the text ended when it began.
class GrepReader final : public Output::Reader {
 public:
  GrepReader(SpooledTranscript& source, Selection selection)
      : source_(source), selection_(std::move(selection)), listing_(selection_) {
    const OutputView text = source.text();
    const std::uint64_t first = first_line(selection_, text);
    start_ = text.start_of(first);
    next_ = {text.start_of(first - std::min<std::uint64_t>(first, selection_.context))};
    line_ = text.line_of(next_.offset);
    limit_ = text.size();
  }

  std::optional<Excerpt> step() override {
    auto excerpt = search_next(source_.text());
    if (!excerpt) return std::nullopt;
    return source_.with_file(std::move(*excerpt));
  }

 private:
  /// The excerpt without its file, if that block was the last.
  std::optional<Excerpt> search_next(const OutputView& text) {
    limit_ = std::min(limit_, text.size());
    if (next_.offset < limit_) {
      const auto block = Block::read(text, next_, limit_, selection_.grep->slice(), buffer_);
      if (block.offset == text.gap().end) line_ = text.line_of(block.offset);
      if (block.searchable) {
        search(block);
      } else {
        line_ += count_newlines(block.bytes);
      }
      next_ = block.next;
    }
    if (next_.offset < limit_ && !listing_.next_match()) return std::nullopt;
    const std::uint64_t total = text.lines();
    return Excerpt{.text = listing_.finish(),
                   .extent = {{.total_lines = total,
                               .omitted_lines = total - std::min(total, listing_.lines()),
                               .next_line = listing_.next_match()}},
                   .loss = text.loss()};
  }

  void search(const Block& block) {
    std::size_t passed = 0;
    const auto pass_to = [&](std::size_t end) {
      const std::string_view lines = block.bytes.substr(passed, end - passed);
      // If this block continues a line, the listing already has that line's start.
      const std::size_t known = passed < block.begin ? first_lines(lines, 1).size() : 0;
      listing_.pass(lines.substr(known), line_ + (known > 0 ? 1 : 0));
      line_ += count_newlines(lines);
    };
    std::size_t from = std::max<std::uint64_t>(block.begin, start_ - std::min(start_, block.offset));
    while (from <= block.end) {
      const auto match = selection_.grep->find(block.bytes, from, block.end);
      if (!match) break;
      const std::size_t begin = line_start(block.bytes, *match);
      const std::size_t end = line_end(block.bytes, *match);
      pass_to(begin);
      if (line_ != listing_.last_match()) report(block, begin, *match, end);
      if (listing_.next_match() || end == block.bytes.size()) return;
      ++line_;
      passed = from = end + 1;
    }
    pass_to(block.bytes.size());
  }

  /// Adds the line `bytes[begin, end)`, or as much as fits around the match if it is the first.
  void report(const Block& block, std::size_t begin, std::size_t match, std::size_t end) {
    const std::string_view line = block.bytes.substr(begin, end - begin);
    const bool cut_before = begin < block.begin;
    const bool cut_after = block.ending == Block::Ending::more_of_line || block.ending == Block::Ending::gap;
    if (!cut_before && !cut_after && (listing_.last_match() > 0 || listing_.fits(line_, line))) {
      listing_.add(line_, line);
      return;
    }
    std::size_t at = match - begin;
    while (at < line.size() && base::utf8::is_continuation(line[at])) ++at;
    const std::size_t context = std::min(match_context, selection_.max_chars / 4);
    const std::string_view before = base::utf8::last(line.substr(0, at), context);
    const std::string_view after = base::utf8::first(line.substr(at), 2 * context);
    std::string shown = cut_before || before.size() < at ? "[...]" : "";
    (shown += before) += after;
    if (cut_after || at + after.size() < line.size()) shown += "[...]";
    listing_.add(line_, shown);
  }

  SpooledTranscript& source_;
  Selection selection_;
  Block::Place next_;
  /// Lines before this offset are read only as context.
  std::uint64_t start_ = 0;
  std::uint64_t limit_ = 0;
  /// The number of the line that is being looked at.
  std::uint64_t line_ = 0;
  std::string buffer_;
  GrepListing listing_;
};

}  // namespace

std::unique_ptr<Output::Reader> Output::select(Selection selection) {
  if (selection.grep) return std::make_unique<GrepReader>(*source_, std::move(selection));
  return std::make_unique<PageReader>(*source_, std::move(selection));
}

}  // namespace shell_registry
