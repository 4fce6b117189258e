#include "shell_registry/terminal/lazy_screen.hpp"

#include <algorithm>

#include "shell_registry/terminal/character_width.hpp"
#include "shell_registry/terminal/effort.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t backlog_piece = 8 << 10;
/// Reached only by text that doesn't scroll, such as a progress bar.
constexpr std::size_t max_backlog = 64 << 10;
/// The backlog is emulated once it would take this much effort. A few bytes can stand for much work, which
/// would otherwise all block the loop at once.
constexpr std::size_t max_owed = 3 * effort::slice;

}  // namespace

void LazyScreen::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, backlog_piece);
    bytes.remove_prefix(piece.size());
    backlog_ += piece;
    parsing_ = true;
    parser_.feed(std::string_view(backlog_).substr(backlog_.size() - piece.size()), *this);
    parsing_ = false;
    if (backlog_.size() - done_ > max_backlog || owed_ > max_owed || !defers_text()) current();
    compact();
  }
}

void LazyScreen::restore() {
  if (!parser_.idle()) feed("\x18");
  if (drawn_) {
    current().reset();
    if (rows_above_ > 0) {
      const auto lowest = static_cast<int>(std::ranges::count(text_of(screen_->picture()), '\n'));
      if (lowest >= screen_->row()) screen_->feed(move_to(1, lowest));
    }
    draw(true);
  }
  if (pen_ != Pen{}) feed("\x1b[m");
  if (column_ > 0) feed("\r\n");
  drawn_ = used_inverse_ = false;
  first_row_ = row_;
}

Screen& LazyScreen::current() {
  if (!screen_) screen_.emplace(size_);
  if (resume_) screen_->resume(resume_->parser, resume_->pen, resume_->column);
  screen_->feed(std::string_view(backlog_).substr(done_, parsed() - done_));
  done_ = parsed();
  owed_ = 0;
  resume_.reset();
  candidate_.reset();
  rows_since_candidate_ = 0;
  return *screen_;
}

std::size_t LazyScreen::parsed() const {
  return parsing_ ? static_cast<std::size_t>(parser_.position() - backlog_.data()) : backlog_.size();
}

void LazyScreen::compact() {
  backlog_.erase(0, done_);
  if (candidate_) candidate_->offset -= done_;
  done_ = 0;
}

// The next three follow the cursor's column exactly as libtsm moves it.

void LazyScreen::on_ascii(std::string_view text) {
  rows_above_ = std::max(rows_above_, 0);
  owed_ += text.size() * effort::of_character;
  column_ += static_cast<int>(text.size());
  if (column_ <= size_.cols) return;
  const int wraps = (column_ - 1) / size_.cols;
  column_ -= wraps * size_.cols;
  advance(wraps);
}

void LazyScreen::on_character(char32_t code, std::string_view /*utf8*/) {
  const int width = character_width(code);
  const bool wraps = width > 0 && column_ == size_.cols;
  rows_above_ = std::max(rows_above_, 0);
  column_ = std::min((wraps ? 0 : column_) + width, size_.cols);
  if (wraps) advance(1);
}

void LazyScreen::on_control(char byte) {
  if (byte == '\r') {
    column_ = 0;
  } else if (byte >= '\n' && byte <= '\f') {
    advance(1);
  } else if (byte == '\t') {
    column_ = std::min(column_ / 8 * 8 + 8, size_.cols - 1);
  } else if (byte == '\b') {
    column_ = std::max(std::min(column_, size_.cols - 1) - 1, 0);
  }
}

void LazyScreen::advance(int rows) {
  owed_ += static_cast<std::size_t>(rows) * size_.cols;
  const int scrolled = std::max(row_ + rows - (size_.rows - 1), 0);
  row_ += rows - scrolled;
  first_row_ = std::max(first_row_ - scrolled, 0);
  if (rows > rows_above_) redrawn_ = false;
  rows_above_ = std::max(rows_above_ - rows, 0);
  if (!scrolls_plainly_) return;
  rows_since_candidate_ += rows;
  if (rows_since_candidate_ < size_.rows) return;
  if (candidate_) {
    resume_ = candidate_;
    done_ = candidate_->offset;
    owed_ -= candidate_->owed;
  }
  candidate_ = {parsed(), parser_, pen_, column_, owed_};
  rows_since_candidate_ = 0;
}

void LazyScreen::on_escape(const Sequence& sequence) {
  const bool changes_charset =
      sequence.intermediate == '(' && (sequence.final == '0' || (screen_ && screen_->draws_lines()));
  const bool moves =
      sequence.standard() && std::string_view("78DEMc").find(sequence.final) != std::string_view::npos;
  if (changes_charset || moves) draw(sequence.final == 'c');
  if (moves && (sequence.final == 'D' || sequence.final == 'E')) first_row_ = std::max(first_row_ - 1, 0);
  listener_.on_escape(sequence);
}

void LazyScreen::on_csi(const Sequence& sequence) {
  if (sequence.standard() && sequence.final == 'm') {
    pen_.apply(sequence);
    used_inverse_ |= pen_.inverse;
  } else if (sequence.standard() && sequence.final == 'G') {
    column_ = std::min(sequence.amount(), size_.cols) - 1;
  } else if (sequence.standard() && sequence.final == 'K') {
    owed_ += size_.cols;
  } else {
    const bool at_home = row_ == 0 && column_ == 0;
    if (Screen::heeds(sequence)) draw(sequence.final == 'J' && (sequence.at(0) == 2 || at_home));
    if (sequence.standard() && sequence.final == 'S')
      first_row_ = std::max(first_row_ - sequence.amount(), 0);
    listener_.on_csi(sequence);
  }
}

void LazyScreen::draw(bool clears) {
  const bool was_alternate = alternate();
  const Screen& screen = current();
  const int rise = row_ - screen.row();
  row_ = screen.row();
  column_ = screen.column();
  pen_ = screen.pen();
  scrolls_plainly_ = screen.scrolls_plainly();
  drawn_ = true;
  first_row_ = scrolls_plainly_ ? std::min(first_row_, row_) : 0;

  rows_above_ = std::min(rows_above_ + rise, size_.rows - 1 - row_);
  if (rise > 0 && rows_above_ > 1) redrawn_ = true;
  if (clears || was_alternate) {
    rows_above_ = clears ? -row_ : 0;
    redrawn_ = false;
  }
}

}  // namespace shell_registry
