#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/terminal/highlight.hpp"
#include "shell_registry/terminal/keys.hpp"
#include "shell_registry/terminal/modes.hpp"
#include "shell_registry/terminal/picture.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

/// Text that holds this would end its paste early.
inline constexpr std::string_view paste_end = "\033[201~";
/// The bytes of a paste, for a program that `Terminal::takes_pastes`.
std::string bracketed_paste(std::string_view text);

/// One shell's visible screen and modes.
class Terminal {
 public:
  struct View {
    Picture picture;
    /// The cursor's column and row, from 0.
    int column;
    int row;
    Modes modes;
  };

  explicit Terminal(Size size);
  Terminal& operator=(Terminal&& other) noexcept;
  ~Terminal();

  /// Returns the answers to any queries in `bytes`, to be written back as input.
  [[nodiscard]] std::string feed(std::string_view bytes);
  /// How many of `bytes`, at least one if there are any, can be fed and transcribed in a millisecond or two.
  /// That is all of ordinary text and coloured logs, but only a few of the sequences that clear a large
  /// screen.
  [[nodiscard]] std::size_t affordable(std::string_view bytes) const;
  /// Between commands: abandons an unfinished sequence, leaves the alternate screen, resets the modes and
  /// moves to a fresh line.
  void restore();

  [[nodiscard]] std::string encode(const Key& key) const;
  /// Whether the running program has asked for bracketed paste.
  [[nodiscard]] bool takes_pastes() const;
  /// Whether the running program draws on the screen (an editor, top, a menu) instead of printing lines.
  [[nodiscard]] bool full_screen() const;
  [[nodiscard]] bool on_alternate_screen() const;
  /// The visible rows. While a program draws, the rows that earlier commands left above it are omitted.
  [[nodiscard]] std::string text();
  /// What is selected in those rows, while a program draws.
  [[nodiscard]] std::vector<Highlight> highlights();
  /// The alternate screen's rows, which no transcript has. Empty unless that screen is up.
  [[nodiscard]] std::string alternate_text();
  [[nodiscard]] std::string cursor_line();
  [[nodiscard]] bool cursor_after_text();
  [[nodiscard]] View view();
  /// Bytes that reproduce the screen, cursor and modes on another terminal.
  [[nodiscard]] std::string repaint();
  /// From 0. See `Output::align`.
  [[nodiscard]] int cursor_row();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace shell_registry
