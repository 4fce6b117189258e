#pragma once

#include <string>

#include "server/mirror/mirror.hpp"

namespace server::attach {

using shell_registry::Size;

/// Draws a shell's screen, above a status bar, on a terminal of any size. Only characters, colours and the
/// modes of keys and mouse get through, so nothing that a program prints can instruct that terminal.
class Viewport {
 public:
  struct Scene {
    shell_registry::Terminal::View view;
    /// Whether rows that are too long are cut, as for an editor, or wrapped.
    bool full_screen;
    bool alternate;
    /// Whether the program gets keys. If so, its key and mouse modes are set on the terminal.
    bool takes_keys;
    std::string status;
    std::string hint;
  };

  /// Forgets what the terminal shows.
  void resize(Size size);
  /// Bytes that bring the terminal up to date.
  [[nodiscard]] std::string draw(Scene scene);

  /// Whether some of the last scene did not fit.
  [[nodiscard]] bool cropped() const { return cropped_; }
  /// Moves the view by half a terminal for each step. It stays there until the cursor next moves.
  void pan(int right, int down);
  /// Moves the view back to the top left, or as near to it as keeps the cursor visible.
  void rewind();

 private:
  void aim(const Scene& scene);
  [[nodiscard]] Cells status_bar(const Scene& scene) const;

  /// The terminal's size, less the status bar.
  Size room_;
  shell_registry::Picture shown_;
  std::string modes_;
  int left_ = 0;
  int top_ = 0;
  int cursor_column_ = -1;
  int cursor_row_ = -1;
  bool full_screen_ = false;
  bool cropped_ = false;
};

}  // namespace server::attach
