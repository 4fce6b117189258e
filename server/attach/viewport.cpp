#include "server/attach/viewport.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "server/mirror/captions.hpp"

namespace server::attach {
namespace {

using shell_registry::Cell;
using shell_registry::Modes;
using shell_registry::Picture;
using View = shell_registry::Terminal::View;

int length(const auto& items) {
  return static_cast<int>(items.size());
}

bool is_covered(const Cells& cells, int column) {
  return column < length(cells) && cells[column].code == Cell::covered;
}

/// The `count` cells from `from` on. A wide character that is cut in half becomes a blank.
Cells slice(const Cells& cells, int from, int count) {
  const int to = std::min(from + count, length(cells));
  if (from >= to) return {};
  Cells part(cells.begin() + from, cells.begin() + to);
  if (is_covered(cells, from)) part.front().code = U' ';
  if (is_covered(cells, to)) part.back().code = U' ';
  return part;
}

void wrap(View& view, int cols) {
  View wrapped{.modes = view.modes};
  for (int row = 0; row < length(view.picture); ++row) {
    const Cells& cells = view.picture[row];
    const int end = std::max(length(cells), row == view.row ? view.column + 1 : 1);
    for (int from = 0, count = 0; from < end; from += count) {
      count = is_covered(cells, from + cols) ? cols - 1 : cols;
      if (row == view.row && view.column >= from) {
        wrapped.column = view.column - from;
        wrapped.row = length(wrapped.picture);
      }
      wrapped.picture.push_back(slice(cells, from, count));
    }
  }
  view = std::move(wrapped);
}

}  // namespace

void Viewport::resize(Size size) {
  *this = {};
  room_ = {.cols = std::max(size.cols, 2), .rows = std::max(size.rows - 1, 1)};
}

void Viewport::pan(int right, int down) {
  left_ += right * (room_.cols + 1) / 2;
  top_ += down * (room_.rows + 1) / 2;
}

void Viewport::rewind() {
  left_ = top_ = 0;
  cursor_row_ = -1;
}

void Viewport::aim(const Scene& scene) {
  const View& view = scene.view;
  if (std::exchange(full_screen_, scene.full_screen) != scene.full_screen) rewind();
  // Follow a hidden cursor in an inline menu, where it marks the menu's end. Don't follow it in top or a
  // curses program, which leave it anywhere.
  const bool hidden = view.modes.get(Modes::cursor_visible) == false;
  const bool parked = hidden && (scene.alternate || view.modes.get(Modes::application_cursor) == true);
  const int column = hidden ? 0 : view.column;
  if (!parked && (column != cursor_column_ || view.row != cursor_row_)) {
    left_ = column < room_.cols ? 0 : std::clamp(left_, column + 1 - room_.cols, column);
    top_ = std::clamp(top_, view.row + 1 - room_.rows, view.row);
    cursor_column_ = column;
    cursor_row_ = view.row;
  }

  int width = column + 1;
  for (const Cells& cells : view.picture) width = std::max(width, length(cells));
  const int hidden_cols = std::max(width - room_.cols, 0);
  const int hidden_rows = std::max(length(view.picture) - room_.rows, 0);
  left_ = std::clamp(left_, 0, hidden_cols);
  top_ = std::clamp(top_, 0, hidden_rows);
  cropped_ = hidden_cols > 0 || hidden_rows > 0;
}

Cells Viewport::status_bar(const Scene& scene) const {
  const Cells hint = slice(cells_of((cropped_ ? "  Alt+arrows pan, " : "  ") + scene.hint), 0, room_.cols);
  Cells bar = slice(cells_of(scene.status), 0, room_.cols - length(hint));
  bar.resize(room_.cols - length(hint));
  std::ranges::copy(hint, std::back_inserter(bar));
  for (Cell& cell : bar) cell.pen.inverse = true;
  return bar;
}

std::string Viewport::draw(Scene scene) {
  View& view = scene.view;
  if (!scene.full_screen) wrap(view, room_.cols);
  aim(scene);

  Picture wanted(room_.rows);
  for (int row = 0; row < room_.rows && top_ + row < length(view.picture); ++row)
    wanted[row] = slice(view.picture[top_ + row], left_, room_.cols);
  wanted.push_back(status_bar(scene));

  Modes modes = scene.takes_keys ? view.modes : Modes();
  modes.set(Modes::cursor_visible, false);
  // While the view is panned, the program would get a click's position wrong, so the mouse is switched off.
  for (const int mouse : {1000, 1002, 1003}) {
    if (left_ > 0 || top_ > 0) modes.set(mouse, false);
  }
  std::string bytes;
  if (std::exchange(modes_, modes.repaint()) != modes_) bytes.append(default_modes).append(modes_);

  // Without wrapping, a character that the terminal takes to be wider than we do can't make it scroll.
  bytes += "\x1b[?25l\x1b[?7l";
  for (int row = 0; row < length(wanted); ++row) {
    if (row < length(shown_) && shown_[row] == wanted[row]) continue;
    shell_registry::Pen pen;
    bytes += shell_registry::move_to(0, row) + "\x1b[K" + paint(wanted[row], pen) + "\x1b[m";
  }
  shown_ = std::move(wanted);

  const int column = view.column - left_;
  const int row = view.row - top_;
  if (column >= 0 && column < room_.cols && row >= 0 && row < room_.rows) {
    bytes += shell_registry::move_to(column, row);
    if (view.modes.get(Modes::cursor_visible) == true) bytes += "\x1b[?25h";
  }
  return bytes;
}

}  // namespace server::attach
