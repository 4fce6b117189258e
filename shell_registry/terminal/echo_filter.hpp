#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "shell_registry/terminal/parser.hpp"

namespace shell_registry {

/// Removes the echo of hidden input from terminal bytes. An echo comes first, or after a line editor has
/// moved back to redraw its line: any other text shows that there is none, and ends the filtering.
class EchoFilter {
 public:
  /// Call this before `secret` is typed. If it includes its Enter, a longer word that merely starts like it
  /// is left alone.
  void hide(std::string_view secret);
  /// The view lasts until the next call. Bytes are held back only while they spell the start of the secret.
  std::string_view filter(std::string_view bytes);
  /// Stops filtering, and returns what was held back.
  std::string_view reset();

 private:
  struct Line {
    std::string text;
    bool entered;
  };

  friend Parser;
  void on_ascii(std::string_view /*text*/) {}
  void on_character(char32_t /*code*/, std::string_view /*utf8*/) {}
  void on_control(char byte);
  void on_escape(const Sequence& /*sequence*/) {}
  void on_csi(const Sequence& sequence);
  void on_osc(std::string_view /*payload*/) {}

  void take_text(char byte);
  void take_other(char byte);
  void move_back();
  void end_line();
  /// Passes the held bytes on, without their text if they were an echo.
  void settle(bool was_echo);

  /// The typed lines whose echo is still to come.
  std::deque<Line> lines_;
  Parser parser_;
  std::string passed_;
  /// Everything since a possible echo began, and the same without its text.
  std::string held_;
  std::string held_controls_;
  std::size_t matched_ = 0;
  /// A space that is not in the secret, with which readline forces a wrap.
  bool padded_ = false;
  bool moved_since_match_ = false;
  /// A prompt may come before the echo: the line is being redrawn, or is not the first.
  bool searching_ = false;
  bool in_word_ = false;
  bool line_echoed_ = false;
  bool any_echoed_ = false;
  std::size_t bytes_left_ = 0;
};

}  // namespace shell_registry
