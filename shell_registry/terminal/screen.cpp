#include "shell_registry/terminal/screen.hpp"

#include <algorithm>
#include <new>

#include <libtsm.h>

#include "shell_registry/terminal/character_width.hpp"

namespace shell_registry {
namespace {

constexpr int origin_mode = 6;
constexpr int wrap_mode = 7;

Pen::Colour colour_of(int code, unsigned red, unsigned green, unsigned blue) {
  if (code < 0) return Pen::from_rgb(red, green, blue);
  return code < TSM_COLOR_FOREGROUND ? Pen::indexed | static_cast<unsigned>(code) : 0;
}

int collect_cell(tsm_screen* /*screen*/, std::uint64_t id, const std::uint32_t* /*codes*/,
                 std::size_t /*length*/, unsigned width, unsigned column, unsigned row,
                 const tsm_screen_attr* attr, tsm_age_t /*age*/, void* picture) {
  auto& cells = (*static_cast<Picture*>(picture))[row];
  const auto code = static_cast<char32_t>(id & TSM_UCS4_MAX);
  Cell cell{.pen = {.background = colour_of(attr->bccode, attr->br, attr->bg, attr->bb)}};
  if (column > 0 && cells.size() == column && cells.back().code > 0xFF &&
      character_width(cells.back().code) == 2) {
    cell = {Cell::covered, cells.back().pen};
  } else if (code != 0 && width != 0) {
    cell.code = code;
    cell.pen.foreground = colour_of(attr->fccode, attr->fr, attr->fg, attr->fb);
    cell.pen.bold = attr->bold;
    cell.pen.faint = attr->blink;
    cell.pen.italic = attr->italic;
    cell.pen.underline = attr->underline;
    cell.pen.inverse = attr->inverse;
  }
  if (cell != Cell{}) {
    cells.resize(column);
    cells.push_back(cell);
  }
  return 0;
}

std::string csi(int first, int second, char final) {
  return "\x1b[" + std::to_string(first) + ';' + std::to_string(second) + final;
}

}  // namespace

Screen::Screen(Size size)
    : size_(size), cells_(nullptr, tsm_screen_unref), emulator_(nullptr, tsm_vte_unref) {
  tsm_screen* cells = nullptr;
  if (tsm_screen_new(&cells, nullptr, nullptr) != 0) throw std::bad_alloc();
  cells_.reset(cells);
  tsm_vte* emulator = nullptr;
  const auto ignore_answer = [](tsm_vte*, const char*, std::size_t, void*) {};
  if (tsm_vte_new(&emulator, cells, ignore_answer, nullptr, nullptr, nullptr) != 0) throw std::bad_alloc();
  emulator_.reset(emulator);
  if (tsm_screen_resize(cells, size.cols, size.rows) != 0) throw std::bad_alloc();
  reset_modes();
}

bool Screen::heeds(const Sequence& sequence) {
  if (sequence.sets_private_modes()) {
    return std::ranges::any_of(sequence.values(), [](int mode) {
      return mode == origin_mode || mode == wrap_mode || is_alternate_screen_mode(mode);
    });
  }
  if (sequence.intermediate == '!') return sequence.final == 'p';
  return sequence.standard() &&
         std::string_view("@ABCDEFGHIJKLMPSTXZ`adefhlmrsu").find(sequence.final) != std::string_view::npos;
}

void Screen::feed(std::string_view bytes) {
  parser_.feed(bytes, *this);
}

void Screen::resume(const Parser& parser, const Pen& pen, int column) {
  parser_ = parser;
  set_pen(pen);
  // Reach the column by writing a space, since a cursor move can't leave a wrap pending.
  tsm_screen_move_to(cells_.get(), std::max(column - 1, 0), size_.rows - 1);
  touch_all_rows();
  if (column > 0) emulate(" ");
}

void Screen::reset() {
  set_private_mode(1049, false);
  reset_modes();
}

void Screen::reset_modes() {
  const bool was_alternate = alternate();
  tsm_vte_reset(emulator_.get());
  // A visible cursor would be drawn as an inverse cell.
  tsm_screen_set_flags(cells_.get(), TSM_SCREEN_HIDE_CURSOR | (was_alternate ? TSM_SCREEN_ALTERNATE : 0));
  pen_ = saved_pen_ = {};
  line_drawing_ = false;
  margins_.clear();
}

int Screen::column() const {
  return std::min(static_cast<int>(tsm_screen_get_cursor_x(cells_.get())), size_.cols);
}

int Screen::row() const {
  return std::min(static_cast<int>(tsm_screen_get_cursor_y(cells_.get())), size_.rows - 1);
}

bool Screen::has(unsigned flag) const {
  return (tsm_screen_get_flags(cells_.get()) & flag) != 0;
}

bool Screen::alternate() const {
  return has(TSM_SCREEN_ALTERNATE);
}

bool Screen::inserts() const {
  return has(TSM_SCREEN_INSERT_MODE);
}

bool Screen::scrolls_plainly() const {
  return margins_.empty() && has(TSM_SCREEN_AUTO_WRAP) && !line_drawing_;
}

Picture Screen::picture() const {
  Picture picture(size_.rows);
  tsm_screen_draw(cells_.get(), collect_cell, &picture);
  return picture;
}

std::string Screen::repaint() {
  std::string bytes;
  if (alternate()) {
    tsm_screen_reset_flags(cells_.get(), TSM_SCREEN_ALTERNATE);
    bytes = paint(picture()) + main_cursor_ + "\x1b[?1049h";
    tsm_screen_set_flags(cells_.get(), TSM_SCREEN_ALTERNATE);
  }
  bytes += paint(picture()) + margins_ + move_to(column(), row()) + pen_.sgr();
  if (!has(TSM_SCREEN_AUTO_WRAP)) bytes += "\x1b[?7l";
  if (inserts()) bytes += "\x1b[4h";
  if (line_drawing_) bytes += "\x1b(0";
  return bytes;
}

void Screen::emulate(std::string_view bytes) {
  tsm_vte_input(emulator_.get(), bytes.data(), bytes.size());
  lowest_touched_ = std::max(lowest_touched_, row());
}

void Screen::erase(int part) {
  const int x = column();
  const int y = row();
  const bool clears = part == 2 || (part == 0 && x == 0 && y == 0);
  if (!clears || pen_ != Pen{} || !margins_.empty() || x == size_.cols) {
    emulate(csi(part, 0, 'J'));
    if (part == 0 || part == 2) touch_all_rows();
    return;
  }
  // A program that clears in a loop seldom fills a large screen, so only the rows that it used are erased.
  tsm_screen_move_to(cells_.get(), size_.cols - 1, lowest_touched_);
  tsm_screen_erase_screen_to_cursor(cells_.get(), false);
  tsm_screen_move_to(cells_.get(), x, y);
  lowest_touched_ = y;
}

void Screen::on_control(char byte) {
  if (byte >= '\b' && byte <= '\r') emulate({&byte, 1});
}

void Screen::on_escape(const Sequence& sequence) {
  if (sequence.intermediate == '(') {
    line_drawing_ = sequence.final == '0';
    emulate(line_drawing_ ? "\x1b(0" : "\x1b(B");
  }
  if (sequence.intermediate != 0) return;
  switch (sequence.final) {
    case '7':
      save_cursor();
      break;
    case '8':
      restore_cursor();
      break;
    case 'M':
      touch_all_rows();
      [[fallthrough]];
    case 'D':
    case 'E':
      emulate(std::string{'\x1b', sequence.final});
      break;
    case 'c':
      reset();
      emulate("\x1b[H");
      erase(2);
      break;
    default:
      break;
  }
}

void Screen::on_csi(const Sequence& sequence) {
  if (!heeds(sequence)) return;
  if (sequence.sets_private_modes()) {
    for (const int mode : sequence.values()) set_private_mode(mode, sequence.final == 'h');
    return;
  }
  const auto pass_as = [&](char final) { emulate(csi(sequence.at(0), sequence.at(1), final)); };
  switch (sequence.final) {
    case 'm':
      pen_.apply(sequence);
      set_pen(pen_);
      break;
    case 'E':
    case 'F':
      pass_as(sequence.final == 'E' ? 'B' : 'A');
      emulate("\r");
      break;
    case 'J':
      erase(sequence.at(0));
      break;
    case 'L':
    case 'M':
    case 'S':
    case 'T':
      touch_all_rows();
      pass_as(sequence.final);
      break;
    case '`':
      pass_as('G');
      break;
    case 'a':
      pass_as('C');
      break;
    case 'e':
      pass_as('B');
      break;
    case 'h':
    case 'l':
      if (sequence.at(0) == 4) emulate(std::string("\x1b[4") + sequence.final);
      break;
    case 'p':
      reset_modes();
      break;
    case 'r':
      set_margins(sequence.amount(0), sequence.at(1));
      break;
    case 's':
      save_cursor();
      break;
    case 'u':
      restore_cursor();
      break;
    default:
      pass_as(sequence.final);
  }
}

void Screen::set_pen(const Pen& pen) {
  pen_ = pen;
  Pen shown = pen;
  shown.faint = false;
  emulate(shown.sgr());
  // libtsm has no faint text, by which menus tell entries apart, so its blink bit stands in.
  if (pen.faint) emulate("\x1b[5m");
}

void Screen::set_private_mode(int mode, bool on) {
  if (is_alternate_screen_mode(mode)) {
    if (on == alternate()) return;
    if (on) main_cursor_ = move_to(column(), row());
    touch_all_rows();
    mode = 1049;
  } else if (mode != origin_mode && mode != wrap_mode) {
    return;
  }
  emulate("\x1b[?" + std::to_string(mode) + (on ? 'h' : 'l'));
}

void Screen::set_margins(int top, int bottom) {
  if (bottom == 0 || bottom > size_.rows) bottom = size_.rows;
  if (top >= bottom) return;
  margins_ = csi(top, bottom, 'r');
  emulate(margins_ + "\x1b[H");
  if (top == 1 && bottom == size_.rows) margins_.clear();
}

void Screen::save_cursor() {
  saved_pen_ = pen_;
  emulate("\0337");
}

void Screen::restore_cursor() {
  emulate("\0338");
  set_pen(saved_pen_);
}

}  // namespace shell_registry
