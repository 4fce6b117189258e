#pragma once

#include <string>
#include <string_view>

#include "shell_registry/terminal/parser.hpp"

namespace shell_registry {

/// Bytes from a pipe in, the same text out: valid UTF-8, without escape sequences or bells, and with NUL and
/// invalid bytes escaped. Nothing is rendered, so carriage returns and backspaces stay.
class PlainText {
 public:
  /// Tells Parser that a sequence must not stand for text.
  static constexpr bool ignores_repeats = true;

  void write(std::string_view bytes);
  /// At the end of the stream, half a character is invalid.
  void finish() { parser_.finish(*this); }
  /// The caller takes it away by clearing it.
  [[nodiscard]] std::string& settled() { return settled_; }

 private:
  friend Parser;
  void on_ascii(std::string_view text) { settled_ += text; }
  void on_character(char32_t /*code*/, std::string_view utf8) { settled_ += utf8; }
  void on_invalid(std::string_view bytes) {
    for (const char byte : bytes) {
      const auto escape = escaped_byte(byte);
      settled_.append(escape.data(), escape.size());
    }
  }
  void on_control(char byte) {
    if (byte == '\0') return on_invalid({&byte, 1});
    if (byte != '\a') settled_ += byte;
  }
  void on_escape(const Sequence& /*sequence*/) {}
  void on_csi(const Sequence& /*sequence*/) {}
  void on_osc(std::string_view /*payload*/) {}

  Parser parser_;
  std::string settled_;
};

}  // namespace shell_registry
