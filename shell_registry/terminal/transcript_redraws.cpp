// The part of Transcript that obeys sequences: moving the cursor, erasing, inserting and deleting.

#include <algorithm>
#include <utility>

#include "shell_registry/terminal/modes.hpp"
#include "shell_registry/terminal/transcript.hpp"

namespace shell_registry {

void Transcript::move(int column, int row) {
  cursor_.column = std::clamp(column, 0, size_.cols - 1);
  const int from = std::exchange(cursor_.row, std::clamp(row, 0, size_.rows - 1 - origin_));
  // The lines that the cursor goes back over were a frame of a display, and so are the lines that replace
  // them. Their carriage returns are not data.
  for (int passed = cursor_.row; passed < std::min(from, count_); ++passed) at(passed).returns = 0;
  drawn_lines_ = std::max(drawn_lines_, from - cursor_.row);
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
  undrawn_.reset();
  erase_if_due();
  if (sequence.final == 'c') {
    turn_page();
    cursor_ = saved_ = {};
    alternate_ = inserting_ = cursor_hidden_ = takes_pastes_ = false;
    top_margin_ = 0;
    bottom_margin_ = size_.rows - 1;
  }
  if (alternate_) return;
  switch (sequence.final) {
    case '7':
      saved_ = cursor_;
      break;
    case '8':
      mark_drawn();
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

void Transcript::set_private_mode(int mode, bool on) {
  if (is_alternate_screen_mode(mode)) {
    if (on && !alternate_) undrawn_.emplace();
    alternate_ = on;
  } else if (mode == Modes::cursor_visible) {
    cursor_hidden_ = !on;
  } else if (mode == Modes::bracketed_paste) {
    takes_pastes_ = on;
    // Readline follows this with a carriage return, before the first line that the command prints.
    if (!on && !alternate_ && returns_.count == 0 && cursor_.column == 0) returns_.count = -1;
    if (!on && cursor_.column > 0) mark_drawn();
  }
}

void Transcript::erase_if_due() {
  if (!std::exchange(returns_.erase_due, false) || cursor_.row >= count_) return;
  mark_drawn();
  erase_in_row(0);
}

void Transcript::apply(const Sequence& sequence) {
  undrawn_.reset();
  if (sequence.sets_private_modes()) {
    for (const int mode : sequence.values()) set_private_mode(mode, sequence.final == 'h');
  }
  if (alternate_ || !sequence.standard()) return;
  lost_records_.on_break();
  // grep ends each colour with an erase to the right. That is no drawing, even after a match that takes in
  // the line's own carriage return, where a terminal would rub the line out.
  if (sequence.final == 'K' && sequence.at(0) == 0 && !cursor_.aside) {
    const bool nothing_there = cursor_.row >= count_ || cursor_.column >= at(cursor_.row).width();
    if (returns_.count > 0 && returns_.coloured && drawn_lines_ == 0) return void(returns_.erase_due = true);
    if (returns_.count <= 0 && nothing_there) return edit(sequence);
  }
  erase_if_due();
  returns_ = {};
  mark_drawn();
  obey(sequence);
  // After `clear`, a program usually prints ordinary lines, so don't count them as drawn on.
  if (homed_ && count_ == 0) drawn_lines_ = 0;
}

void Transcript::obey(const Sequence& sequence) {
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
      row_to_overwrite(cursor_.row).blank(column, column + amount);
      break;
    case 'P':
      row_to_overwrite(cursor_.row).remove(column, amount);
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
  Row& row = row_to_overwrite(cursor_.row);
  if (part == 0) row.truncate(cursor_.column);
  if (part == 1) row.blank(0, cursor_.column + 1);
  if (part == 2) row.clear();
}

void Transcript::erase_in_screen(int part) {
  if (part == 2 || (part == 0 && homed_)) {
    turn_page();
    // Start at the top, since a cursor that stayed on its row would only put blank lines before the next
    // text.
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
