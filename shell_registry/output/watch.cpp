#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "shell_registry/output/blocks.hpp"
#include "shell_registry/output/metered_pattern.hpp"
#include "shell_registry/output/newlines.hpp"
#include "shell_registry/output/output.hpp"
#include "shell_registry/output/spooled_transcript.hpp"

namespace shell_registry {
namespace {

using WatchState = Output::Watch::State;

/// Input whose echo started further back than this is no longer followed.
constexpr std::uint64_t max_echo_distance = 1 << 20;
/// The limit on rows that wait to be searched. If a program draws over rows faster than the pattern can be
/// run, the older half is dropped.
constexpr std::size_t max_overwritten_bytes = 1 << 20;

/// The start of the line that `offset` is in, or as far back as a match can reach.
Block::Place look_back(const OutputView& text, std::uint64_t offset) {
  const std::uint64_t earliest = offset >= text.gap().end && text.loss() ? text.gap().end : 0;
  const std::uint64_t from = offset - std::min<std::uint64_t>(offset - earliest, Block::max_overlap);
  const std::string before = text.read(from, offset - from);
  if (from + before.size() != offset) return {offset};
  const std::size_t start = line_start(before, before.size());
  if (start > 0 || from == earliest) return {from + start};
  return {.offset = from + 1, .inside_line = true};
}

WatchState state_after(std::optional<bool> matches) {
  if (!matches) return WatchState::behind;
  return *matches ? WatchState::matched : WatchState::caught_up;
}

/// Searches settled lines once, and what can still change whenever it has changed.
class PatternWatch final : public Output::Watch, SpooledTranscript::OverwriteListener {
 public:
  PatternWatch(SpooledTranscript& source, Pattern pattern)
      : source_(source),
        pattern_(std::move(pattern)),
        returned_(source.returned()),
        next_(look_back(source.text(), returned_.settled.offset)) {
    source_.add(*this);
  }

  PatternWatch(const PatternWatch&) = delete;
  PatternWatch& operator=(const PatternWatch&) = delete;
  ~PatternWatch() override { source_.remove(*this); }

  [[nodiscard]] std::optional<std::uint64_t> matched_end() const override { return matched_end_; }

 private:
  State search(std::string_view screen) override {
    constexpr int places = 3;
    pattern_.begin_step();
    bool behind = false;
    for (int turn = 0; turn < places && !matched_; ++turn) {
      const int place = (first_place_ + turn) % places;
      const State state =
          place == 0 ? search_transcript() : (place == 1 ? search_screen(screen) : search_overwritten());
      matched_ = state == State::matched;
      behind |= state == State::behind;
    }
    if (matched_) return State::matched;
    first_place_ = behind ? (first_place_ + 1) % places : 0;
    return behind ? State::behind : State::caught_up;
  }

  void on_overwrite(std::string_view row) override {
    if (matched_) return;
    if (overwritten_.size() > max_overwritten_bytes)
      overwritten_.erase(0, line_start(overwritten_, overwritten_.size() / 2));
    (overwritten_ += row) += '\n';
  }

  State search_transcript() {
    const OutputView text = source_.text();
    follow_echo(text);
    const std::uint64_t wanted = first_wanted(text);

    while (true) {
      if (pattern_.exhausted()) return State::behind;
      const auto block = Block::read(text, next_, text.settled_size(), pattern_.slice(), buffer_);
      if (block.ending == Block::Ending::limit) break;
      if (search_settled(block, wanted) == State::matched) return State::matched;
      next_ = block.next;
    }
    EchoMask mask = mask_;
    State state = State::caught_up;
    for (Block::Place place = next_; state == State::caught_up && place.offset < text.size();) {
      const auto block = Block::read(text, place, text.size(), pattern_.slice(), buffer_);
      state = search_unsettled(block, wanted, mask);
      place = block.next;
    }
    return state;
  }

  State search_screen(std::string_view screen) {
    State state = State::caught_up;
    for (std::size_t begin = 0; state == State::caught_up && begin < screen.size();) {
      const std::string_view row = screen.substr(begin, line_end(screen, begin) - begin);
      state = state_after(pattern_.matches(row));
      if (state == State::matched && source_.echo()) {
        const auto news = source_.echo()->news_in(row);
        state = news ? state_after(pattern_.matches(*news)) : State::caught_up;
      }
      begin += row.size() + 1;
    }
    return state;
  }

  State search_overwritten() {
    if (overwritten_.empty()) return State::caught_up;
    if (pattern_.exhausted()) return State::behind;
    const std::size_t end = line_end(overwritten_, std::min(pattern_.slice() / 2, overwritten_.size() - 1));
    pattern_.spend(end + 1);
    if (pattern_.unmetered().find(std::string_view(overwritten_).substr(0, end), 0, end))
      return State::matched;
    overwritten_.erase(0, end + 1);
    return overwritten_.empty() ? State::caught_up : State::behind;
  }

  State search_settled(const Block& block, std::uint64_t wanted) {
    pattern_.spend(block.bytes.size());
    if (!block.searchable) return State::caught_up;
    std::size_t begin = block.begin;
    while (!mask_.done() && begin <= block.end) {
      const std::size_t end = std::min(line_end(block.bytes, begin), block.end);
      const bool finished = end < block.end || block.ending == Block::Ending::newline;
      const auto own = mask_.apply(block.bytes.substr(begin, end - begin), block.offset + begin, finished);
      if (own && block.offset + end >= wanted && pattern_.unmetered().matches(*own)) {
        matched_end_ = block.offset + end;
        return State::matched;
      }
      begin = end + 1;
    }
    begin = std::max<std::uint64_t>(begin, wanted - std::min(wanted, block.offset));
    const auto match =
        begin <= block.end ? pattern_.unmetered().find(block.bytes, begin, block.end) : std::nullopt;
    if (!match) return State::caught_up;
    matched_end_ = block.offset + line_end(block.bytes, *match);
    return State::matched;
  }

  State search_unsettled(const Block& block, std::uint64_t wanted, EchoMask& mask) {
    for (std::size_t start = 0; block.searchable && start <= block.end;) {
      const std::string_view line = block.bytes.substr(start, line_end(block.bytes, start) - start);
      const std::uint64_t offset = block.offset + start;
      const std::size_t begin = start == 0 ? std::min(block.begin, line.size()) : 0;
      const std::size_t end = std::min(line.size(), block.end - start);
      start += line.size() + 1;

      State state = State::caught_up;
      if (!mask.done()) {
        const auto own =
            mask.apply(line.substr(begin, end - begin), offset + begin, start <= block.bytes.size());
        if (own && offset + end >= wanted) state = state_after(pattern_.matches(*own));
      } else if (offset + end >= wanted) {
        state = state_after(pattern_.matches(line, std::max(offset + begin, wanted) - offset, end));
      }
      if (state == State::matched) matched_end_ = offset + line.size();
      if (state != State::caught_up) return state;
    }
    return State::caught_up;
  }

  void follow_echo(const OutputView& text) {
    const auto& echo = source_.echo();
    if (!echo || echo.get() == mask_.echo() || echo->offset + max_echo_distance < next_.offset) return;
    mask_ = EchoMask(echo);
    if (echo->offset < next_.offset) next_ = look_back(text, echo->offset);
  }

  /// Lines that start before this offset don't count.
  [[nodiscard]] std::uint64_t first_wanted(const OutputView& text) const {
    const std::uint64_t unread = returned_.first_unread(text).offset;
    const std::uint64_t start = look_back(text, unread).offset;
    if (start == unread) return start;
    // A line that has been returned is no news just because it has now been ended.
    const std::string next = text.read(unread, 2);
    if (next == "\r\n") return unread + 2;
    return next.starts_with('\n') ? unread + 1 : start;
  }

  SpooledTranscript& source_;
  MeteredPattern pattern_;
  /// What had been returned when the watch began. It is a copy, since another call may take the text before
  /// this watch has searched it.
  Returned returned_;
  Block::Place next_;
  EchoMask mask_;
  std::string buffer_;
  /// Rows that were drawn over and are yet to be searched, each with a newline.
  std::string overwritten_;
  /// Which of the three places to search goes first. They take turns while the watch is behind.
  int first_place_ = 0;
  bool matched_ = false;
  std::optional<std::uint64_t> matched_end_;
};

}  // namespace

std::unique_ptr<Output::Watch> Output::watch(Pattern pattern) {
  return std::make_unique<PatternWatch>(*source_, std::move(pattern));
}

}  // namespace shell_registry
