#include "shell_registry/output/repeats.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

/// Comparing this much takes some ten milliseconds.
constexpr std::uint64_t max_walk_bytes = 32 << 20;
constexpr std::size_t walk_buffer_bytes = 64 << 10;
constexpr std::size_t max_folded_line_bytes = 1 << 10;
/// A fold must save more than its remark takes.
constexpr std::uint64_t min_folded_bytes = 64;

/// A way through a stretch of the text, from either of its ends.
class TextWalk {
 public:
  TextWalk(const OutputView& text, std::uint64_t from, std::uint64_t to)
      : text_(text),
        forwards_(from <= to),
        position_(from),
        left_(std::min(forwards_ ? to - from : from - to, max_walk_bytes)) {}

  Repeats find_repeats(std::size_t characters) {
    Repeats repeats;
    bool after_long_line = false;
    for (std::size_t passed = 0; passed <= characters && !ahead(1).empty();) {
      const std::string_view near = ahead(max_folded_line_bytes);
      line_ = forwards_ ? first_lines(near, 1) : last_lines(near, 1);
      const bool is_whole =
          line_.ends_with('\n') && (forwards_ ? !after_long_line : line_.size() < near.size());
      after_long_line = !line_.ends_with('\n');
      advance(line_.size());
      const std::uint64_t count = is_whole ? pass_copies() : 0;
      const bool folds = count > 1 && count * line_.size() >= min_folded_bytes;
      if (folds) {
        const std::uint64_t begin = forwards_ ? position_ - count * line_.size() : position_ + line_.size();
        repeats.found.push_back({begin, line_.size(), count});
      }
      passed += base::utf8::count(line_) * (folds ? 1 : count + 1);
    }
    repeats.reach = position_;
    return repeats;
  }

 private:
  /// Up to `size` bytes next to the position, in the order of the text.
  std::string_view ahead(std::size_t size) {
    size = std::min<std::uint64_t>(size, left_);
    if (unused_.size() < size) {
      const std::uint64_t length = std::min<std::uint64_t>(walk_buffer_bytes, left_);
      text_.read(forwards_ ? position_ : position_ - length, length, buffer_);
      // The file has been damaged, so the walk ends here.
      if (buffer_.size() < length) size = left_ = 0;
      unused_ = buffer_;
    }
    return unused_.substr(forwards_ ? 0 : unused_.size() - size, size);
  }

  void advance(std::size_t size) {
    unused_ = unused_.substr(forwards_ ? size : 0, unused_.size() - size);
    position_ = forwards_ ? position_ + size : position_ - size;
    left_ -= size;
  }

  /// Whether the next whole lines equal `block`. Going backwards, a newline must come before them, or they
  /// could be the end of a longer line.
  bool is_next(std::string_view block) {
    if (forwards_) return ahead(block.size()) == block;
    const std::string_view near = ahead(block.size() + 1);
    return near.starts_with('\n') && near.substr(1) == block;
  }

  /// Compares ever larger blocks of copies, and then ever smaller ones.
  std::uint64_t pass_copies() {
    if (!is_next(line_)) return 0;
    std::string block = line_;
    std::uint64_t count = 0;
    for (bool growing = true; block.size() >= line_.size();) {
      if (is_next(block)) {
        advance(block.size());
        count += block.size() / line_.size();
        if (growing && block.size() < walk_buffer_bytes / 16) block += block;
      } else {
        growing = false;
        block.resize(block.size() / 2);
      }
    }
    return count;
  }

  const OutputView& text_;
  bool forwards_;
  std::uint64_t position_;
  std::uint64_t left_;
  std::string buffer_;
  /// The part of the buffer that lies ahead.
  std::string_view unused_;
  std::string line_;
};

}  // namespace

Repeats repeats_after(const OutputView& text, std::uint64_t offset, std::size_t characters) {
  const std::uint64_t end = offset < text.gap().end ? std::max(offset, text.gap().begin) : text.size();
  return TextWalk(text, offset, end).find_repeats(characters);
}

Repeats repeats_before_end(const OutputView& text, std::uint64_t offset, std::size_t characters) {
  return TextWalk(text, text.size(), text.loss() ? std::max(offset, text.gap().end) : offset)
      .find_repeats(characters);
}

}  // namespace shell_registry
