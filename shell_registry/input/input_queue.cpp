#include "shell_registry/input/input_queue.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

/// If a program has left its input unread for this long, further keys are typed all the same, since the next
/// may be Ctrl-C.
constexpr Duration type_ahead_after = std::chrono::milliseconds(50);

}  // namespace

bool InputQueue::queue(std::vector<std::string> pieces) {
  std::size_t size = 0;
  for (const std::string& piece : pieces) size += piece.size();
  if (queued_ + size > max_queued) return false;
  queued_ += size;
  for (std::string& piece : pieces) {
    if (!piece.empty()) pieces_.push_back(std::move(piece));
  }
  return true;
}

bool InputQueue::type(Tty& tty, Time now) {
  if (queued_ == 0) return false;
  const std::size_t kernel_room = tty.input_room();
  const std::size_t unread = tty.unread_input().value_or(0);
  const TerminalModes modes = tty.modes().value_or(TerminalModes{});
  if (!modes.canonical) line_ = 0;
  if (line_ == kernel_room) {
    // End-of-file in mid-line hands the program what there is, and adds nothing.
    if (tty.type({&modes.end_of_file, 1}) == 0) return false;
    line_ = 0;
    return true;
  }

  const std::string bytes = next_bytes(kernel_room - line_, modes.canonical);
  if (unread > 0 && (now - typed_at_ < type_ahead_after || unread + line_ + bytes.size() > kernel_room))
    return false;
  const std::string_view typed = std::string_view(bytes).substr(0, tty.type(bytes));
  if (typed.empty()) return false;

  const auto line_end = typed.find_last_of(std::string{'\n', '\r', modes.end_of_file});
  line_ = line_end == std::string_view::npos ? line_ + typed.size() : typed.size() - line_end - 1;
  typed_at_ = now;
  consume(typed.size());
  return true;
}

Time InputQueue::next_try(Time now) const {
  if (queued_ == 0) return Time::max();
  return now + std::clamp<Duration>((now - typed_at_) / 2, std::chrono::microseconds(100), type_ahead_after);
}

std::string InputQueue::next_bytes(std::size_t most, bool across_pieces) const {
  std::string bytes = pieces_.front().substr(offset_, most);
  for (auto piece = pieces_.begin() + 1; across_pieces && piece != pieces_.end() && bytes.size() < most;
       ++piece) {
    bytes.append(*piece, 0, most - bytes.size());
  }
  return bytes;
}

void InputQueue::consume(std::size_t count) {
  queued_ -= count;
  for (offset_ += count; !pieces_.empty() && offset_ >= pieces_.front().size(); pieces_.pop_front()) {
    offset_ -= pieces_.front().size();
  }
}

}  // namespace shell_registry
