#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace shell_registry {

/// Reads the quotes and escapes of a POSIX-like script off the front of a text. What an expansion holds, and
/// what the words mean, is for the parser that derives from it.
class Lexer {
 protected:
  explicit Lexer(std::string_view& text) : rest_(text) {}
  ~Lexer() = default;

  /// Reads the substitution, parameter or arithmetic that starts at this `$` or backquote, if one does.
  virtual bool expansion() = 0;
  /// The text has ended within a quote or an escape.
  virtual void on_unfinished() {}

  /// Reads one character, expansion or quoted string. `value`, unless it is null, gets what that stands for,
  /// with "$" for an expansion.
  void word_part(std::string* value = nullptr);
  /// As `word_part`, but where quotes are plain text, as they are in double quotes and in a here-document.
  void expanding_part(std::string* value = nullptr);
  /// Reads up to and past the `closer` that leaves no `opener` open.
  void enclosed(char opener, char closer, int open = 1);

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  void skip(std::size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }
  [[nodiscard]] bool at_any(std::string_view characters) const {
    return !rest_.empty() && characters.find(rest_.front()) != std::string_view::npos;
  }
  /// Whether there is more text. Call it where more is required, since at the end it calls `on_unfinished`.
  bool goes_on();

  std::string_view& rest_;

 private:
  void character(std::string* value);
};

}  // namespace shell_registry
