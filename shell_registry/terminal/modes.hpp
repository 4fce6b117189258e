#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>

namespace shell_registry {

/// The DEC private modes that change what keys and the mouse send, or whether the cursor shows.
class Modes {
 public:
  static constexpr int application_cursor = 1;
  static constexpr int cursor_visible = 25;
  static constexpr int application_keypad = 66;
  static constexpr int bracketed_paste = 2004;

  /// Ignores a mode that is not one of these.
  void set(int mode, bool on);
  [[nodiscard]] std::optional<bool> get(int mode) const;
  /// Bytes that take a terminal from its defaults to these modes.
  [[nodiscard]] std::string repaint() const;

 private:
  /// Besides the named ones: mouse and focus reports.
  static constexpr std::array known{
      application_cursor, cursor_visible, application_keypad, 1000, 1002, 1003, 1004, 1005, 1006, 1015,
      bracketed_paste};

  std::bitset<known.size()> changed_;
};

}  // namespace shell_registry
