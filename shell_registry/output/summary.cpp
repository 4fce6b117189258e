#include "shell_registry/output/summary.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include "base/utf8.hpp"
#include "shell_registry/output/error_listing.hpp"
#include "shell_registry/output/newlines.hpp"
#include "shell_registry/output/repeats.hpp"

namespace shell_registry {
namespace {

/// The start or the end of the text, with its repeats folded.
struct FoldedPart {
  std::string text;
  /// The offset at which this part meets the omitted middle, and the number of the middle's line there.
  std::uint64_t edge = 0;
  std::uint64_t line = 0;
  std::uint64_t folded_lines = 0;
  std::optional<std::uint64_t> first_folded_line;
};

std::string fold_remark(const Repeat& repeat) {
  std::string remark;
  add_remark(remark, "the line above, " + std::to_string(repeat.count) + " more times");
  return remark;
}

/// Head and tail end on a line boundary, unless that would cost more than half of them.
class Cutter {
 public:
  Cutter(const OutputView& text, std::uint64_t offset, std::uint64_t line, std::size_t characters)
      : text_(text),
        offset_(offset),
        line_(line),
        characters_(characters),
        early_(repeats_after(text, offset, characters)) {}

  [[nodiscard]] FoldedPart head(Limits room) const {
    FoldedPart head{.edge = offset_, .line = line_};
    const auto text_up_to = [&](std::uint64_t end) {
      std::string stretch =
          text_.characters_from(head.edge, std::min<std::uint64_t>(room.characters, end - head.edge));
      stretch.resize(
          base::utf8::first(std::string_view(stretch).substr(0, end - head.edge), room.characters).size());
      return stretch;
    };
    for (const Repeat& repeat : early_.found) {
      const std::string stretch = text_up_to(repeat.begin);
      const std::string folded = stretch + fold_remark(repeat);
      if (head.edge + stretch.size() < repeat.begin || !room.spend(Limits::of(folded))) break;
      head.text += folded;
      head.edge = repeat.end();
      head.line += count_newlines(stretch);
      if (!head.first_folded_line) head.first_folded_line = head.line;
      head.line += repeat.count;
      head.folded_lines += repeat.count;
    }
    const std::string stretch = text_up_to(early_.reach);
    std::string_view rest = first_lines(stretch, room.lines);
    const std::size_t whole = line_start(rest, rest.size());
    if (head.edge + rest.size() < text_.size() &&
        head.text.size() + whole >= (head.text.size() + rest.size()) / 2)
      rest = rest.substr(0, whole);
    head.text += rest;
    head.edge += rest.size();
    head.line += count_newlines(rest);
    return head;
  }

  /// The end of the text that fits in `room`. It starts no earlier than `floor`.
  FoldedPart tail(Limits room, std::uint64_t floor) {
    if (!late_) late_ = repeats_before_end(text_, offset_, characters_);
    floor = std::max(floor, late_->reach);
    FoldedPart tail{.edge = text_.size(), .line = text_.lines()};
    std::vector<std::string> pieces;
    std::size_t taken = 0;
    for (Repeat repeat : late_->found) {
      // The head may have had the start of this run.
      if (repeat.end() < floor + 3 * repeat.length) break;
      const std::uint64_t count = std::min(repeat.count, (repeat.end() - floor) / repeat.length - 1);
      repeat = {repeat.end() - count * repeat.length, repeat.length, count};
      const std::string stretch = text_.last_characters(repeat.end(), room.characters, tail.edge);
      std::string folded =
          text_.read(repeat.begin - repeat.length, repeat.length) + fold_remark(repeat) + stretch;
      if (repeat.end() + stretch.size() < tail.edge || !room.spend(Limits::of(folded))) break;
      taken += folded.size();
      pieces.push_back(std::move(folded));
      tail.edge = repeat.begin - repeat.length;
      tail.line -= count_lines(stretch) + repeat.count + 1;
      tail.folded_lines += repeat.count;
    }

    const std::string stretch = text_.last_characters(floor, room.characters, tail.edge);
    std::string_view rest = last_lines(stretch, room.lines);
    const std::size_t fragment = starts_line(tail.edge - rest.size()) ? 0 : first_lines(rest, 1).size();
    if (fragment <= (taken + rest.size()) / 2) rest.remove_prefix(fragment);
    tail.edge -= rest.size();
    tail.line -= count_lines(rest) - (rest.empty() || starts_line(tail.edge) ? 0 : 1);
    tail.text = rest;
    for (const std::string& piece : std::views::reverse(pieces)) tail.text += piece;
    return tail;
  }

  std::pair<FoldedPart, FoldedPart> ends(Limits room) {
    FoldedPart start = head(room.half());
    FoldedPart end = tail(room.without(Limits::of(start.text)), start.edge);
    return {std::move(start), std::move(end)};
  }

 private:
  [[nodiscard]] bool starts_line(std::uint64_t at) const { return at == 0 || text_.read(at - 1, 1) == "\n"; }

  const OutputView& text_;
  std::uint64_t offset_;
  std::uint64_t line_;
  std::size_t characters_;
  Repeats early_;
  std::optional<Repeats> late_;
};

}  // namespace

std::optional<std::string> whole_text(const OutputView& text, std::uint64_t offset, Limits limits) {
  std::string start = text.characters_from(offset, limits.characters);
  if (offset + start.size() == text.size() && count_lines(start) <= limits.lines) return start;
  return std::nullopt;
}

Excerpt summarise(const OutputView& text, std::uint64_t offset, std::uint64_t line, Limits limits,
                  const ErrorFinder& errors) {
  Cutter cutter(text, offset, line, limits.characters);
  if (FoldedPart all = cutter.head(limits); all.edge == text.size()) {
    return {.text = std::move(all.text),
            .extent = {{.total_lines = text.lines(),
                        .omitted_lines = all.folded_lines,
                        .next_line = all.first_folded_line}},
            .loss = text.loss()};
  }

  // Errors may take half of the room. Head and tail get what they leave, and may then show some in place.
  const auto [least_head, least_tail] = cutter.ends(limits.half());
  ErrorListing listing(text, errors, least_head.line, least_tail.line, limits.half());
  auto [head, tail] = cutter.ends(limits);
  if (listing.has_error_in(head.line, tail.line))
    std::tie(head, tail) = cutter.ends(limits.without(listing.size()));
  listing.narrow(head.line, tail.line);

  const std::uint64_t cut_lines = tail.line + 1 - head.line - listing.size().lines;
  Excerpt excerpt{.text = std::move(head.text),
                  .extent = {{.total_lines = text.lines(),
                              .omitted_lines = cut_lines + head.folded_lines + tail.folded_lines,
                              .next_line = head.line}},
                  .loss = text.loss()};
  const std::string omitted =
      std::to_string(tail.edge - head.edge) + " bytes omitted, in " + name_lines(head.line, tail.line);
  if (listing.size().lines > 0) {
    add_remark(excerpt.text, omitted + ", which have these errors");
    excerpt.text += listing.text();
    const auto more = listing.first_unlisted();
    add_remark(excerpt.text, more ? "more errors are omitted, from line " + std::to_string(*more)
                                  : "end of the omitted part");
  } else if (head.edge < tail.edge) {
    add_remark(excerpt.text, omitted);
  } else {
    excerpt.extent->next_line = head.first_folded_line;
  }
  excerpt.text += tail.text;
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
