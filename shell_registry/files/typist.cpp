#include "shell_registry/files/typist.hpp"

#include <algorithm>
#include <utility>

#include "base/base64.hpp"

namespace shell_registry {
namespace {

/// A multiple of three, so that only the last line is padded.
constexpr std::size_t bytes_a_line = 720;
constexpr std::string_view line_opening = ": ";
constexpr std::string_view line_closing = "%\n";
/// How much the helper reads at once, and how much is encoded at once.
constexpr std::size_t block_bytes = std::size_t{64} << 10;

constexpr Duration shortest_rest = std::chrono::microseconds(100);
constexpr Duration longest_rest = std::chrono::milliseconds(50);

constexpr std::size_t parts_of(std::size_t size, std::size_t part) {
  return (size + part - 1) / part;
}

}  // namespace

void Typist::add(std::string_view words) {
  waiting_.push_back({std::string(line_opening).append(words).append(" ").append(line_closing)});
  ++added_;
}

void Typist::add_put(std::string_view bytes) {
  const std::size_t size = 4 * parts_of(bytes.size(), 3) +
                           (line_opening.size() + line_closing.size()) * parts_of(bytes.size(), bytes_a_line);
  const std::size_t blocks = parts_of(size, block_bytes);
  const std::size_t block = parts_of(size, blocks);
  add("put " + std::to_string(block) + ' ' + std::to_string(blocks));
  waiting_.back().bytes = bytes;
  waiting_.back().padding = blocks * block - size;
}

void Typist::drop_waiting() {
  waiting_.clear();
}

void Typist::drop_all() {
  drop_waiting();
  current_ = {};
  // A newline ends the line that was being typed.
  text_ = "\n";
  encoded_ = typed_ = 0;
}

bool Typist::refill() {
  text_.clear();
  typed_ = 0;
  if (encoded_ == current_.bytes.size()) {
    current_ = {};
    encoded_ = 0;
    if (waiting_.empty()) return false;
    current_ = std::move(waiting_.front());
    waiting_.pop_front();
    text_ = current_.line;
    ++begun_;
  }
  while (encoded_ < current_.bytes.size() && text_.size() < block_bytes) {
    const std::string_view part = std::string_view(current_.bytes).substr(encoded_, bytes_a_line);
    text_.append(line_opening).append(base::base64_encoded(part)).append(line_closing);
    encoded_ += part.size();
  }
  if (encoded_ == current_.bytes.size()) text_.append(current_.padding, '\n');
  return true;
}

Time Typist::advance(Tty& tty, Time now) {
  while (typed_ < text_.size() || refill()) {
    const std::size_t count = tty.type(std::string_view(text_).substr(typed_));
    if (count == 0) return now + std::clamp((now - typed_at_) / 2, shortest_rest, longest_rest);
    typed_ += count;
    typed_at_ = now;
  }
  typed_at_ = now;
  return Time::max();
}

}  // namespace shell_registry
