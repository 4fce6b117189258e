#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "shell_registry/terminal/parser.hpp"
#include "shell_registry/terminal/picture.hpp"
#include "shell_registry/terminal/size.hpp"

struct tsm_screen;
struct tsm_vte;

namespace shell_registry {

/// A grid of cells, emulated by libtsm. The library gets only the sequences that it is known to handle:
/// it takes several modern ones, such as a mode query, for a reset.
class Screen {
 public:
  explicit Screen(Size size);

  /// Whether a CSI sequence can change a screen.
  static bool heeds(const Sequence& sequence);

  void feed(std::string_view bytes);
  /// Goes on from the bottom row in the given state, as if the text before that had been fed.
  void resume(const Parser& parser, const Pen& pen, int column);
  /// Back to the main screen and the default modes. What is shown stays.
  void reset();

  /// The cursor's column, from 0. It equals the width while a wrap is pending.
  [[nodiscard]] int column() const;
  [[nodiscard]] int row() const;
  [[nodiscard]] const Pen& pen() const { return pen_; }
  [[nodiscard]] bool alternate() const;
  [[nodiscard]] bool inserts() const;
  [[nodiscard]] bool draws_lines() const { return line_drawing_; }
  /// Whether text stands for itself and wraps, and the whole screen scrolls.
  [[nodiscard]] bool scrolls_plainly() const;
  [[nodiscard]] Picture picture() const;
  [[nodiscard]] std::string repaint();

 private:
  friend Parser;
  void on_ascii(std::string_view text) { emulate(text); }
  void on_character(char32_t /*code*/, std::string_view utf8) { emulate(utf8); }
  void on_control(char byte);
  void on_escape(const Sequence& sequence);
  void on_csi(const Sequence& sequence);
  void on_osc(std::string_view /*payload*/) {}

  void emulate(std::string_view bytes);
  void erase(int part);
  /// Any row may now hold text or a colour.
  void touch_all_rows() { lowest_touched_ = size_.rows - 1; }
  void set_pen(const Pen& pen);
  void set_private_mode(int mode, bool on);
  void set_margins(int top, int bottom);
  void save_cursor();
  void restore_cursor();
  void reset_modes();
  [[nodiscard]] bool has(unsigned flag) const;

  Size size_;
  std::unique_ptr<tsm_screen, void (*)(tsm_screen*)> cells_;
  std::unique_ptr<tsm_vte, void (*)(tsm_vte*)> emulator_;
  Parser parser_;
  Pen pen_;
  Pen saved_pen_;
  bool line_drawing_ = false;
  /// The rows below this one are blank.
  int lowest_touched_ = 0;
  /// The sequence that set a scrolling region, while there is one.
  std::string margins_;
  /// Puts the cursor where it was when the alternate screen came up.
  std::string main_cursor_;
};

}  // namespace shell_registry
