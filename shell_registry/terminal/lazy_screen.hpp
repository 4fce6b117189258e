#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/terminal/screen.hpp"

namespace shell_registry {

/// A Screen that is emulated only when someone looks at it or a program draws on it. Text that just scrolls
/// waits in a backlog, and is dropped from there once a screenful has followed it.
class LazyScreen {
 public:
  /// Gets every sequence but the commonest line-local ones, after the screen has.
  class Listener {
   public:
    virtual void on_escape(const Sequence& sequence) = 0;
    virtual void on_csi(const Sequence& sequence) = 0;
    virtual void on_osc(std::string_view payload) = 0;

   protected:
    ~Listener() = default;
  };

  LazyScreen(Size size, Listener& listener) : size_(size), listener_(listener) {}

  void feed(std::string_view bytes);
  /// Back to the main screen, the default modes and a fresh line.
  void restore();
  /// The screen as of the last byte fed or, in a listener, as of its sequence.
  Screen& current();

  [[nodiscard]] int column() const { return column_; }
  [[nodiscard]] bool alternate() const { return screen_ && screen_->alternate(); }
  /// Whether text is being put in the backlog. It is emulated at once in the modes where it can't be dropped,
  /// or is slow to emulate.
  [[nodiscard]] bool defers_text() const { return scrolls_plainly_ && !(screen_ && screen_->inserts()); }
  /// Whether the cursor went back up over several rows, and the text has not gone past them since.
  [[nodiscard]] bool redrawn() const { return redrawn_; }
  /// Rows above this one hold only what was printed before `restore`.
  [[nodiscard]] int first_row() const { return first_row_; }
  /// Whether inverse video has been used since `restore`.
  [[nodiscard]] bool used_inverse() const { return used_inverse_; }

 private:
  /// A place in the backlog that emulation can start from, once `rows` more rows have followed it.
  struct Checkpoint {
    std::size_t offset;
    Parser parser;
    Pen pen;
    int column;
    /// `owed_` at this place.
    std::size_t owed;
  };

  friend Parser;
  void on_ascii(std::string_view text);
  void on_character(char32_t code, std::string_view utf8);
  void on_control(char byte);
  void on_escape(const Sequence& sequence);
  void on_csi(const Sequence& sequence);
  void on_osc(std::string_view payload) { listener_.on_osc(payload); }

  void advance(int rows);
  /// Emulates a sequence whose effect can't be followed without the cells.
  void draw(bool clears);
  void compact();
  [[nodiscard]] std::size_t parsed() const;

  Size size_;
  Listener& listener_;
  std::optional<Screen> screen_;
  Parser parser_;
  bool parsing_ = false;
  Pen pen_;
  int column_ = 0;

  std::string backlog_;
  /// What comes before this in the backlog has been emulated or dropped.
  std::size_t done_ = 0;
  /// The effort that emulating the rest of the backlog would take, in the units of effort.hpp.
  std::size_t owed_ = 0;
  /// The state at `done_`, if text was dropped there.
  std::optional<Checkpoint> resume_;
  std::optional<Checkpoint> candidate_;
  int rows_since_candidate_ = 0;
  bool scrolls_plainly_ = true;

  bool drawn_ = false;
  bool redrawn_ = false;
  bool used_inverse_ = false;
  /// How far the cursor is above the lowest row that text has reached.
  int rows_above_ = 0;
  /// The cursor's row. It is only a guess while there is a scrolling region.
  int row_ = 0;
  int first_row_ = 0;
};

}  // namespace shell_registry
