#pragma once

#include <string>
#include <string_view>

#include "shell_registry/terminal/parser.hpp"

namespace shell_registry {

/// Takes the text out of what a Windows console paints, so that it can join output that the console has never
/// seen. Its positions count from a cursor that is not ours, so a move to another row becomes a line break.
class PaintedText {
 public:
  /// Adds to `text`.
  void write(std::string_view bytes, std::string& text);

 private:
  friend Parser;
  void on_ascii(std::string_view text) { add(text); }
  void on_character(char32_t /*code*/, std::string_view utf8) { add(utf8); }
  void on_control(char byte);
  void on_escape(const Sequence& /*sequence*/) {}
  void on_csi(const Sequence& sequence);
  void on_osc(std::string_view /*payload*/) {}

  void add(std::string_view text);
  void end_line();

  Parser parser_;
  std::string* text_ = nullptr;
  /// The console's row, counted from 1, as absolute moves and line feeds have left it.
  int row_ = 1;
  bool has_text_on_row_ = false;
};

}  // namespace shell_registry
