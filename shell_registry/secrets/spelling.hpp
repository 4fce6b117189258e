#pragma once

// Finding text in terminal bytes, where colours, cursor moves and a line editor's wraps can interrupt it.

#include <optional>
#include <string>
#include <string_view>

#include "base/ascii.hpp"
#include "shell_registry/config.hpp"

namespace shell_registry {

/// How long output that may be the start of a secret is held back, once nothing more comes.
namespace hold {
/// Many lines end with a secret's first few characters, and none of them should be late for that.
inline constexpr std::size_t chance_characters = 3;
/// It has ended its line, and is a secret only if that was a wrap, whose other half comes at once.
inline constexpr Duration briefly = std::chrono::milliseconds(100);
/// It is so short that it is probably chance, and gives little away.
inline constexpr Duration a_while = std::chrono::seconds(1);
inline constexpr Duration longest = std::chrono::seconds(10);

/// For that many characters of what may be a secret.
constexpr Duration for_start_of(std::size_t characters) {
  return characters <= chance_characters ? a_while : longest;
}
}  // namespace hold

/// What was found at one place in the bytes.
struct SecretMatch {
  /// Keeps the longer secret and the longer hold.
  void merge(const SecretMatch& other);

  /// Just past the secret; 0 if there is none.
  std::size_t end = 0;
  std::string_view name;
  /// Set if more bytes could make it a secret, or a longer one.
  std::optional<Duration> hold;
};

/// Bytes between two characters that show nothing.
struct Gap {
  std::size_t end;
  /// The cursor goes elsewhere, or a space at the very end may be the start of that.
  bool moves = false;
  /// It goes there by a line feed or an escape sequence, and not just back along its row.
  bool leaves_row = false;
  bool breaks_line = false;
};

/// The gap that starts at `at`, which is empty if a character does.
Gap gap_at(std::string_view bytes, std::size_t at);
/// Whether `wanted` is spelled from `at` on, as it is or as a shell or JSON would quote it. A space in it
/// stands for any white space. The start of a long text counts without its end.
SecretMatch match_spelling(std::string_view bytes, std::size_t at, std::string_view wanted);
/// Whether `match_spelling` may take the byte for something other than itself.
constexpr bool may_interrupt(char byte) {
  return base::ends_word(byte) || byte == '\\' || byte == '\'' || byte == '"';
}

/// Reads characters, and passes over the colours between them.
class TextCursor {
 public:
  TextCursor(std::string_view bytes, std::size_t at) : bytes_(bytes), place_(at), taken_(at) {}

  /// 0 at the end of the bytes.
  char peek() {
    if (place_ < bytes_.size() && bytes_[place_] == '\033') skip_colours();
    ran_out_ |= place_ == bytes_.size();
    return place_ < bytes_.size() ? bytes_[place_] : '\0';
  }
  char next() {
    const char byte = peek();
    if (place_ < bytes_.size()) taken_ = ++place_;
    return byte;
  }
  /// All of it, or nothing.
  bool take(std::string_view text);

  /// Of the character that has been peeked at.
  [[nodiscard]] std::size_t place() const { return place_; }
  /// Just past the latest character.
  [[nodiscard]] std::size_t taken() const { return taken_; }
  /// It has looked past the end, so more bytes could change what it has found.
  [[nodiscard]] bool ran_out() const { return ran_out_; }

 private:
  void skip_colours();

  std::string_view bytes_;
  std::size_t place_;
  std::size_t taken_;
  bool ran_out_ = false;
};

/// Whether the byte at `at` is a part of an escape sequence, as the `m` of a colour is.
bool is_in_sequence(std::string_view bytes, std::size_t at);
/// The sequences in `bytes` that set colours and modes, and so still count when the text has gone.
std::string settings_in(std::string_view bytes);
/// What a transcript would have of the bytes of a secret. A terminal has added a return to each line's end.
std::string text_in(std::string_view bytes, bool from_terminal);

}  // namespace shell_registry
