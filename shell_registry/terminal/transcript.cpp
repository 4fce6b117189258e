#include "shell_registry/terminal/transcript.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {
namespace {

/// Only characters without width can make a row longer than this.
constexpr std::size_t max_bytes_a_column = 16;

}  // namespace

Transcript::Transcript(Size size)
    : size_{std::max(size.cols, 2), std::max(size.rows, 1)}, bottom_margin_(size_.rows - 1) {}

void Transcript::write(std::string_view bytes) {
  parser_.feed(bytes, *this);
}

void Transcript::finish() {
  parser_.finish(*this);
  if (cursor_.row < count_) at(cursor_.row).tidy();
  settled_ += window();
  keep_rows(0);
}

void Transcript::align(int screen_row) {
  if (!hidden()) origin_ = std::clamp(screen_row - cursor_.row, 0, size_.rows - 1 - cursor_.row);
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

Row& Transcript::doomed(int row) {
  Row& found = at(row);
  if (on_overwrite && moved_ && std::exchange(found.unseen, false)) on_overwrite(found.text());
  return found;
}

void Transcript::keep_rows(int count) {
  while (count_ > count) doomed(--count_).clear();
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
    if (row > 0 && !at(row - 1).wraps) text += '\n';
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
    if (!oldest.wraps) settled_ += '\n';
    oldest.clear();
    first_ = slot(1);
    saved_.row = std::max(saved_.row - 1, 0);
  }
}

// Writing.

void Transcript::on_ascii(std::string_view text) {
  if (hidden()) return;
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
  if (hidden()) return;
  const int width = unicode::width(code);
  const bool overlong = cursor_row().text().size() > max_bytes_a_column * size_.cols;
  if (overlong && width == 0 && cursor_.column < cursor_row().width()) return;
  if ((width > 0 && cursor_.column + width > size_.cols) || (overlong && width == 0)) wrap();
  put(utf8, width);
}

void Transcript::put(std::string_view character, int width) {
  Row& row = cursor_row();
  if (cursor_.column == row.width()) {
    row.append(character, width);
  } else {
    if (cursor_.column < row.width()) doomed(cursor_.row);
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
  next_row();
  cursor_.column = 0;
}

inline void Transcript::line_feed() {
  cursor_row().tidy();
  next_row();
  // A raw terminal adds no carriage return. Over existing text, though, a line feed is how curses moves down.
  if (cursor_row().text().empty()) cursor_.column = 0;
  moved_ = true;
  homed_ = false;
}

void Transcript::on_control(char byte) {
  if (hidden()) return;
  switch (byte) {
    case '\r':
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
      move(std::min(cursor_.column, size_.cols - 1) - 1, cursor_.row);
      break;
    // Kept as they are, so that a file's lines keep their numbers.
    case '\v':
    case '\f':
      on_character(byte, {&byte, 1});
      break;
    default:
      break;
  }
}

// Moving.

void Transcript::move(int column, int row) {
  cursor_.column = std::clamp(column, 0, size_.cols - 1);
  cursor_.row = std::clamp(row, 0, size_.rows - 1 - origin_);
  moved_ = true;
  homed_ = false;
}

void Transcript::move_on_screen(int column, int screen_row) {
  screen_row = std::min(screen_row, size_.rows - 1);
  cursor_.aside = screen_row < top_margin_ || screen_row > bottom_margin_;
  if (cursor_.aside) return;
  move(column, screen_row - origin_);
  homed_ = column == 0 && screen_row == 0;
}

void Transcript::on_escape(const Sequence& sequence) {
  if (!sequence.standard()) return;
  if (sequence.final == 'c') {
    turn_page();
    cursor_ = saved_ = {};
    alternate_ = inserting_ = false;
    top_margin_ = 0;
    bottom_margin_ = size_.rows - 1;
  }
  if (alternate_) return;
  switch (sequence.final) {
    case '7':
      saved_ = cursor_;
      break;
    case '8':
      move(0, saved_.row);
      cursor_.column = saved_.column;
      cursor_.aside = saved_.aside;
      break;
    case 'E':
      on_control('\r');
      [[fallthrough]];
    case 'D':
      on_control('\n');
      break;
    case 'M':
      if (homed_) insert_rows(1);
      move(cursor_.column, cursor_.row - 1);
      break;
    default:
      break;
  }
}

void Transcript::obey(const Sequence& sequence) {
  if (sequence.sets_private_modes() && std::ranges::any_of(sequence.values(), is_alternate_screen_mode)) {
    alternate_ = sequence.final == 'h';
  }
  if (alternate_ || !sequence.standard()) return;
  const int amount = sequence.amount();
  const auto [column, row, aside] = cursor_;
  switch (sequence.final) {
    case 'A':
      move(column, row - amount);
      break;
    case 'B':
    case 'e':
      move(column, row + amount);
      break;
    case 'C':
    case 'a':
      move(column + amount, row);
      break;
    case 'D':
      move(std::min(column, size_.cols - 1) - amount, row);
      break;
    case 'E':
      move(0, row + amount);
      break;
    case 'F':
      move(0, row - amount);
      break;
    case 'G':
    case '`':
      move(amount - 1, row);
      break;
    case 'H':
    case 'f':
      move_on_screen(sequence.amount(1) - 1, amount - 1);
      break;
    case 'd':
      move_on_screen(column, amount - 1);
      break;
    case 'h':
    case 'l':
      if (amount == 4) inserting_ = sequence.final == 'h';
      break;
    case 'r':
      top_margin_ = amount - 1;
      bottom_margin_ = (sequence.at(1) > amount ? sequence.at(1) : size_.rows) - 1;
      cursor_.aside = false;
      break;
    case 's':
      on_escape({.final = '7'});
      break;
    case 'u':
      on_escape({.final = '8'});
      break;
    default:
      if (!aside) edit(sequence);
  }
}

// Erasing, inserting and deleting.

void Transcript::edit(const Sequence& sequence) {
  if (sequence.final == 'J') erase_in_screen(sequence.at(0));
  if (cursor_.row >= count_) return;
  const int column = cursor_.column;
  const int amount = sequence.amount();
  switch (sequence.final) {
    case 'K':
      erase_in_row(sequence.at(0));
      break;
    case 'X':
      doomed(cursor_.row).blank(column, column + amount);
      break;
    case 'P':
      doomed(cursor_.row).remove(column, amount);
      break;
    case '@':
      cursor_row().insert_blanks(column, std::min(amount, size_.cols));
      cursor_row().truncate(size_.cols);
      break;
    case 'L':
      insert_rows(amount);
      break;
    case 'M':
      remove_rows(amount);
      break;
    default:
      break;
  }
}

void Transcript::erase_in_row(int part) {
  // With a wrap pending there is nothing to the right, so grep's and gcc's colouring costs no character.
  if (part == 0 && cursor_.column > 0 && cursor_.column >= std::min(cursor_row().width(), size_.cols)) return;
  moved_ = true;
  Row& row = doomed(cursor_.row);
  if (part == 0) row.truncate(cursor_.column);
  if (part == 1) row.blank(0, cursor_.column + 1);
  if (part == 2) row.clear();
}

void Transcript::erase_in_screen(int part) {
  if (part == 2 || (part == 0 && homed_)) {
    turn_page();
    // Where the cursor stays, it would only put blank lines before the next text.
    cursor_.row = 0;
  } else if (part == 0 && cursor_.row < count_) {
    erase_in_row(0);
    keep_rows(cursor_.row + 1);
    cursor_row().wraps = false;
  }
}

void Transcript::insert_rows(int count) {
  const int from = cursor_.row;
  if (from >= count_) return;
  count = std::min(count, size_.rows - from);
  keep_rows(size_.rows - count);
  grow_to(count_ + count);
  for (int row = count_ - 1; row >= from + count; --row) std::swap(at(row), at(row - count));
}

void Transcript::remove_rows(int count) {
  count = std::min(count, count_ - cursor_.row);
  for (int row = cursor_.row; row + count < count_; ++row) std::swap(at(row), at(row + count));
  keep_rows(count_ - count);
  cursor_row();
}

}  // namespace shell_registry
