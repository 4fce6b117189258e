#include "shell_registry/terminal/transcript.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "shell_registry/terminal/character_width.hpp"

namespace shell_registry {
namespace {

/// Only characters without width can make a row longer than this.
constexpr std::size_t max_bytes_a_column = 16;
constexpr int max_counted_returns = 64;
constexpr std::size_t max_undrawn_bytes = 256 << 10;

}  // namespace

Transcript::Transcript(Size size, int terminals)
    : size_{std::max(size.cols, 2), std::max(size.rows, 1)},
      terminals_(terminals),
      bottom_margin_(size_.rows - 1) {}

void Transcript::write(std::string_view bytes) {
  parser_.feed(bytes, *this);
}

void Transcript::finish() {
  parser_.finish(*this);
  if (undrawn_) print_undrawn();
  if (returns_.count != 0) end_record();
  if (cursor_.row < count_) at(cursor_.row).tidy();
  settled_ += window();
  keep_rows(0);
}

void Transcript::keep_alternate_screen(std::string_view screen) {
  if (!alternate_) return;
  if (undrawn_) return print_undrawn();
  alternate_ = false;
  turn_page();
  cursor_ = {};
  screen.remove_prefix(std::min(screen.find_first_not_of('\n'), screen.size()));
  if (!screen.empty()) (settled_ += screen) += '\n';
}

void Transcript::align(int screen_row) {
  if (!hidden()) origin_ = std::clamp(screen_row - cursor_.row, 0, size_.rows - 1 - cursor_.row);
}

std::size_t Transcript::window_size() const {
  std::size_t size = 0;
  for (int row = count_shown() - 1; row >= 0; --row)
    size += at(row).text().size() + (row > 0 && !at(row - 1).wraps ? at(row - 1).returns + 1 : 0);
  return size;
}

std::size_t Transcript::cursor_row_offset() const {
  return render(std::min(cursor_.row + 1, count_)).size() -
         (cursor_.row < count_ ? at(cursor_.row).text().size() : 0);
}

void Transcript::mark_seen() {
  for (Row& row : ring_) row.unseen = false;
}

// The window.

std::size_t Transcript::slot(int row) const {
  const std::size_t index = first_ + row;
  return index < static_cast<std::size_t>(size_.rows) ? index : index - size_.rows;
}

void Transcript::grow_to(int count) {
  count_ = count;
  if (std::cmp_less(ring_.size(), count)) ring_.resize(count);
}

Row& Transcript::row_to_overwrite(int row) {
  Row& found = at(row);
  if (on_overwrite && moved_ && std::exchange(found.unseen, false)) on_overwrite(found.text());
  return found;
}

void Transcript::keep_rows(int count) {
  while (count_ > count) row_to_overwrite(--count_).clear();
}

int Transcript::count_shown() const {
  // Below the cursor, empty rows are what an erased display left. One stays, to end the line above it.
  int count = count_;
  const auto empty = [&](int row) { return at(row).text().empty(); };
  while (count - 1 > cursor_.row && empty(count - 1) && empty(count - 2)) --count;
  return count;
}

std::string Transcript::render(int count) const {
  std::string text;
  for (int row = 0; row < count; ++row) {
    if (row > 0 && !at(row - 1).wraps) text.append(at(row - 1).returns, '\r') += '\n';
    text += at(row).text();
  }
  return text;
}

void Transcript::turn_page() {
  std::string page = render(count_);
  page.erase(page.find_last_not_of('\n') + 1);
  if (!page.empty()) settled_ += page + '\n';
  mark_seen();
  keep_rows(0);
  origin_ = 0;
}

inline void Transcript::next_row() {
  if (cursor_.row + 1 < size_.rows) {
    ++cursor_.row;
    if (origin_ + cursor_.row == size_.rows) --origin_;
  } else {
    Row& oldest = at(0);
    settled_ += oldest.text();
    if (oldest.returns > 0) settled_.append(oldest.returns, '\r');
    if (!oldest.wraps) settled_ += '\n';
    oldest.clear();
    first_ = slot(1);
    saved_.row = std::max(saved_.row - 1, 0);
  }
}

// Writing.

void Transcript::on_ascii(std::string_view text) {
  if (hidden()) return set_aside(text);
  if (returns_.count != 0) end_record();
  while (!text.empty()) {
    if (cursor_.column >= size_.cols) wrap();
    Row& row = cursor_row();
    std::size_t taken = 1;
    if (cursor_.column == row.width()) {
      taken = std::min<std::size_t>(text.size(), size_.cols - cursor_.column);
      row.append(text.substr(0, taken), static_cast<int>(taken));
      row.unseen = true;
      cursor_.column = row.width();
      moved_ = homed_ = false;
    } else {
      put(text.substr(0, 1), 1);
    }
    text.remove_prefix(taken);
  }
}

void Transcript::on_character(char32_t code, std::string_view utf8) {
  if (hidden()) return set_aside(utf8);
  if (returns_.count != 0) end_record();
  const int width = character_width(code);
  const bool overlong = cursor_row().text().size() > max_bytes_a_column * size_.cols;
  if (overlong && width == 0 && cursor_.column < cursor_row().width()) return;
  if ((width > 0 && cursor_.column + width > size_.cols) || (overlong && width == 0)) wrap();
  put(utf8, width);
}

void Transcript::on_invalid(std::string_view bytes) {
  for (const char byte : bytes) {
    const auto escape = escaped_byte(byte);
    on_ascii({escape.data(), escape.size()});
  }
}

void Transcript::set_aside(std::string_view text) {
  if (!undrawn_) return;
  *undrawn_ += text;
  if (undrawn_->size() > max_undrawn_bytes) print_undrawn();
}

void Transcript::print_undrawn() {
  const std::string text = *std::exchange(undrawn_, std::nullopt);
  alternate_ = false;
  Parser().feed(text, *this);
}

void Transcript::put(std::string_view character, int width) {
  Row& row = cursor_row();
  if (cursor_.column == row.width()) {
    row.append(character, width);
  } else {
    if (cursor_.column < row.width()) row_to_overwrite(cursor_.row);
    if (inserting_) {
      row.insert_blanks(cursor_.column, width);
      row.truncate(size_.cols);
    }
    row.put(cursor_.column, character, width);
  }
  row.unseen = true;
  cursor_.column += width;
  moved_ = homed_ = false;
}

void Transcript::tab() {
  if (cursor_.column >= size_.cols) wrap();
  const int stop = Row::next_tab_stop(cursor_.column);
  if (cursor_.column >= cursor_row().width()) put("\t", stop - cursor_.column);
  cursor_.column = std::min(stop, size_.cols);
}

void Transcript::wrap() {
  cursor_row().wraps = true;
  cursor_row().returns = 0;
  next_row();
  cursor_.column = 0;
}

void Transcript::end_record() {
  erase_if_due();
  const int from = std::exchange(returns_, {}).from;
  if (from == 0 || cursor_.row >= count_) return;
  mark_drawn();
  // What lies beyond the record is the end of a longer one before it.
  const std::string_view row = at(cursor_.row).text();
  lost_records_.on_record(from < at(cursor_.row).width() ? base::utf8::first(row, from) : row);
}

inline void Transcript::line_feed() {
  Row& row = cursor_row();
  row.tidy();
  const bool drawn = drawn_lines_ > 0 || cursor_hidden_ || takes_pastes_;
  row.returns = drawn || row.wraps ? 0 : std::max(returns_.count - terminals_, 0);
  drawn_lines_ = std::max(drawn_lines_ - 1, 0);
  returns_ = {};
  lost_records_.on_break();
  next_row();
  // A raw terminal adds no carriage return. Over existing text, though, a line feed is how curses moves down.
  if (cursor_row().text().empty()) cursor_.column = 0;
  moved_ = true;
  homed_ = false;
}

void Transcript::on_control(char byte) {
  if (hidden()) return set_aside({&byte, 1});
  switch (byte) {
    case '\r':
      if (returns_.count <= 0) returns_.from = cursor_.column;
      returns_.count = std::min(returns_.count + 1, max_counted_returns);
      returns_.coloured = false;
      cursor_.column = 0;
      moved_ = true;
      break;
    case '\n':
      line_feed();
      break;
    case '\t':
      tab();
      break;
    case '\b':
      mark_drawn();
      move(std::min(cursor_.column, size_.cols - 1) - 1, cursor_.row);
      break;
    // Kept as they are, so that a file's lines keep their numbers.
    case '\v':
    case '\f':
      on_character(byte, {&byte, 1});
      break;
    // The bell, and the two shifts between character sets.
    case '\a':
    case '\x0e':
    case '\x0f':
      break;
    // A terminal ignores the rest, but in data they are often what separates the fields.
    default:
      on_invalid({&byte, 1});
  }
}

}  // namespace shell_registry
