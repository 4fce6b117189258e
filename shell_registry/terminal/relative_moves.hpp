#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "shell_registry/terminal/lazy_screen.hpp"

namespace shell_registry {

/// Turns a Windows console's moves to a place into moves from where the cursor is.
///
/// The console names a row of its own screen for the echo of each key, and whenever a program sets the
/// cursor. Our screen has other rows, since it skips some output and starts each command on a fresh line, and
/// a command's transcript has no rows before its own.
class RelativeMoves final : LazyScreen::Listener {
 public:
  explicit RelativeMoves(Size size)
      : last_column_(size.cols - 1), console_({std::max(size.cols, 2), size.rows}, *this) {}
  RelativeMoves(const RelativeMoves&) = delete;

  /// Adds to `text`. The start of what may be a move waits for the next call.
  void write(std::string_view bytes, std::string& text);

 private:
  void pass_on(std::string_view bytes, std::string& text);
  void move(std::string_view sequence, std::string& text);
  void on_escape(const Sequence& /*sequence*/) override {}
  void on_csi(const Sequence& /*sequence*/) override {}
  void on_osc(std::string_view /*payload*/) override {}

  int last_column_;
  /// What the console has on its screen.
  LazyScreen console_;
  std::string held_;
};

}  // namespace shell_registry
