#include "shell_registry/output/watch.hpp"

#include <algorithm>

#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

/// Input whose echo started further back than this is no longer followed.
constexpr std::uint64_t max_echo_distance = 1 << 20;

/// The start of the line that `offset` is in, or as far back as a match can reach.
std::uint64_t look_back(const OutputView& text, std::uint64_t offset) {
  const std::uint64_t from = offset - std::min<std::uint64_t>(offset, Block::overlap);
  const std::string before = text.read(from, offset - from);
  return from + before.size() == offset ? from + line_start(before, before.size()) : offset;
}

}  // namespace

PatternWatch::PatternWatch(SpooledTranscript& source, Pattern pattern)
    : source_(source),
      pattern_(std::move(pattern)),
      returned_(source.returned()),
      next_{look_back(source.text(), returned_.settled.offset)} {
  source_.add(*this);
}

Output::Watch::State PatternWatch::search(std::string_view screen) {
  matched_ = matched_ || found_on(screen);
  if (matched_) return State::matched;
  const OutputView text = source_.text();
  follow_echo(text);
  const std::uint64_t wanted = first_wanted(text);

  if (const auto block = Block::read(text, next_, text.settled_size(), buffer_);
      block.ending != Block::Ending::limit) {
    matched_ = found_in(block, wanted, mask_);
    next_ = block.next;
    if (!matched_ && next_.offset + Block::max_size < text.settled_size()) return State::behind;
  }
  EchoMask mask = mask_;
  for (Block::Place place = next_; !matched_ && place.offset < text.size();) {
    const auto block = Block::read(text, place, text.size(), buffer_);
    matched_ = found_in(block, wanted, mask);
    place = block.next;
  }
  return matched_ ? State::matched : State::caught_up;
}

void PatternWatch::follow_echo(const OutputView& text) {
  const auto& echo = source_.echo();
  if (!echo || echo.get() == mask_.echo() || echo->offset + max_echo_distance < next_.offset) return;
  mask_ = EchoMask(echo);
  if (echo->offset < next_.offset) next_ = {look_back(text, echo->offset)};
}

std::uint64_t PatternWatch::first_wanted(const OutputView& text) const {
  const std::uint64_t unread = returned_.first_unread(text).offset;
  const std::uint64_t start = look_back(text, unread);
  const bool only_ended = start < unread && text.read(unread, 1) == "\n";
  return only_ended ? unread + 1 : start;
}

bool PatternWatch::found_on(std::string_view screen) const {
  for (std::size_t begin = 0, end = 0; begin < screen.size(); begin = end + 1) {
    end = std::min(screen.find('\n', begin), screen.size());
    const std::string_view row = screen.substr(begin, end - begin);
    if (!pattern_.matches(row)) continue;
    const auto news = source_.echo() ? source_.echo()->news_in(row) : std::string(row);
    if (news && pattern_.matches(*news)) return true;
  }
  return false;
}

bool PatternWatch::found_in(const Block& block, std::uint64_t wanted, EchoMask& mask) {
  if (block.bytes.empty()) return false;
  std::size_t begin = block.begin;
  while (!mask.done() && begin <= block.end) {
    const std::size_t end = std::min(block.bytes.find('\n', begin), block.end);
    const bool finished = end < block.end || block.ending == Block::Ending::newline;
    const auto own = mask.apply(block.bytes.substr(begin, end - begin), block.offset + begin, finished);
    if (own && block.offset + end >= wanted && pattern_.matches(*own)) {
      matched_end_ = block.offset + end;
      return true;
    }
    begin = end + 1;
  }
  begin = std::max<std::uint64_t>(begin, wanted - std::min(wanted, block.offset));
  const auto match = begin <= block.end ? pattern_.find(block.bytes, begin, block.end) : std::nullopt;
  if (match) matched_end_ = block.offset + line_end(block.bytes, *match);
  return match.has_value();
}

}  // namespace shell_registry
