#include "shell_registry/terminal/terminal.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "base/utf8.hpp"
#include "shell_registry/terminal/effort.hpp"
#include "shell_registry/terminal/highlights.hpp"
#include "shell_registry/terminal/lazy_screen.hpp"
#include "shell_registry/terminal/modes.hpp"
#include "shell_registry/terminal/queries.hpp"

namespace shell_registry {
namespace {

/// The most bytes of answers to one `feed`. A program that asks for more at once is not waiting for them.
constexpr std::size_t max_answers = 4 << 10;
constexpr std::size_t max_highlight_characters = 80;

}  // namespace

std::string bracketed_paste(std::string_view text) {
  return std::string("\033[200~").append(text).append(paste_end);
}

class Terminal::Impl final : public LazyScreen::Listener {
 public:
  // libtsm writes out of bounds when a wide character is wider than the screen.
  explicit Impl(Size asked) : size{std::max(asked.cols, 2), std::max(asked.rows, 1)}, screen(size, *this) {}

  void on_escape(const Sequence& sequence) override {
    if (!sequence.standard()) return;
    if (sequence.final == 'c') modes = {};
    if (sequence.final == '=' || sequence.final == '>')
      modes.set(Modes::application_keypad, sequence.final == '=');
  }

  void on_csi(const Sequence& sequence) override {
    if (sequence.sets_private_modes()) {
      for (const int mode : sequence.values()) modes.set(mode, sequence.final == 'h');
    } else if (sequence.intermediate == '!' && sequence.final == 'p') {
      modes = {};
    } else if (answers.size() < max_answers) {
      answers += answer_csi(sequence, size, modes, screen);
    }
  }

  void on_osc(std::string_view payload) override {
    if (answers.size() < max_answers) answers += answer_osc(payload);
  }

  [[nodiscard]] bool cursor_hidden() const { return modes.get(Modes::cursor_visible) == false; }

  /// The screen without the rows that earlier commands left above a menu.
  Picture own_picture() {
    Picture picture = screen.current().picture();
    if (!screen.alternate()) picture.erase(picture.begin(), picture.begin() + screen.first_row());
    return picture;
  }

  const std::vector<Cell>& cursor_cells() {
    if (!cursor_row) {
      const Screen& now = screen.current();
      cursor_row = std::move(now.picture()[now.row()]);
    }
    return *cursor_row;
  }

  Size size;
  LazyScreen screen;
  Modes modes;
  std::string answers;
  /// The cursor's row, cached until the screen changes. Each look at a prompt needs it, and getting it takes
  /// a picture of the whole screen.
  std::optional<std::vector<Cell>> cursor_row;
};

Terminal::Terminal(Size size) : impl_(std::make_unique<Impl>(size)) {}

Terminal& Terminal::operator=(Terminal&& other) noexcept = default;
Terminal::~Terminal() = default;

std::string Terminal::feed(std::string_view bytes) {
  impl_->cursor_row.reset();
  impl_->screen.feed(bytes);
  return std::exchange(impl_->answers, {});
}

std::size_t Terminal::affordable(std::string_view bytes) const {
  return effort::affordable_length(bytes, impl_->size, impl_->screen.defers_text());
}

void Terminal::restore() {
  impl_->cursor_row.reset();
  impl_->screen.restore();
  impl_->modes = {};
}

std::string Terminal::encode(const Key& key) const {
  return impl_->modes.get(Modes::application_cursor) == true ? key.application : key.normal;
}

bool Terminal::takes_pastes() const {
  return impl_->modes.get(Modes::bracketed_paste) == true;
}

bool Terminal::full_screen() const {
  LazyScreen& screen = impl_->screen;
  if (screen.alternate() || screen.redrawn() || impl_->cursor_hidden()) return true;
  // Also recognise a menu that leaves the cursor visible and has not redrawn yet, by its bar of inverse
  // video.
  return screen.used_inverse() && screen.column() == 0 && !find_bars(impl_->own_picture()).empty();
}

bool Terminal::on_alternate_screen() const {
  return impl_->screen.alternate();
}

std::string Terminal::text() {
  return text_of(full_screen() ? impl_->own_picture() : impl_->screen.current().picture());
}

std::vector<Highlight> Terminal::highlights() {
  if (!full_screen()) return {};
  Picture picture = impl_->own_picture();
  // The bottom row of an editor or a pager is its status line.
  if (on_alternate_screen()) picture.pop_back();
  auto found = find_bars(picture);
  // Where a cursor shows the place, as in an editor, colour is syntax and not selection.
  if (found.empty() && (impl_->cursor_hidden() || !on_alternate_screen())) found = find_odd_entry(picture);
  for (auto& [row, text] : found) text.resize(base::utf8::first(text, max_highlight_characters).size());
  return found;
}

std::string Terminal::alternate_text() {
  return impl_->screen.alternate() ? text_of(impl_->screen.current().picture()) : std::string();
}

std::string Terminal::cursor_line() {
  const auto& cells = impl_->cursor_cells();
  if (impl_->cursor_hidden()) return text_of(cells);
  const auto last = std::find_if_not(cells.rbegin(), cells.rend(), std::mem_fn(&Cell::blank));
  const auto spaces = impl_->screen.current().column() - (cells.rend() - last);
  return text_of(cells) + std::string(std::max<std::ptrdiff_t>(spaces, 0), ' ');
}

bool Terminal::cursor_after_text() {
  if (impl_->screen.column() == 0) return false;
  auto cells = impl_->cursor_cells();
  cells.resize(impl_->screen.current().column());
  return !std::ranges::all_of(cells, &Cell::blank);
}

Terminal::View Terminal::view() {
  const Screen& now = impl_->screen.current();
  return {now.picture(), std::min(now.column(), impl_->size.cols - 1), now.row(), impl_->modes};
}

std::string Terminal::repaint() {
  return impl_->screen.current().repaint() + impl_->modes.repaint();
}

int Terminal::cursor_row() {
  return impl_->screen.current().row();
}

}  // namespace shell_registry
