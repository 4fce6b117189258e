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
/// Many lines end with the first few characters of some secret by chance, and they should not be delayed for
/// that.
inline constexpr std::size_t chance_characters = 3;
/// For a possible secret whose line has ended. It goes on only if that was a line editor's wrap, and then the
/// rest comes at once.
inline constexpr Duration briefly = std::chrono::milliseconds(100);
/// For a start that is so short that it is probably chance, and would give little away.
inline constexpr Duration a_while = std::chrono::seconds(1);
inline constexpr Duration longest = std::chrono::seconds(10);

/// How long to hold back that many characters of a possible secret.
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

/// Bytes that show nothing, such as colours and cursor moves, between two characters.
struct Gap {
  std::size_t end;
  /// The gap moves the cursor. A space at the very end of the bytes counts too, since it may start a forced
  /// wrap.
  bool moves = false;
  /// The cursor moves by a line feed or an escape sequence, and not just back along its row.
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
  /// Takes `text` if all of it comes next, and otherwise takes nothing.
  bool take(std::string_view text);

  /// The offset of the next character. After `peek`, that is past any colours.
  [[nodiscard]] std::size_t place() const { return place_; }
  /// Just past the latest character.
  [[nodiscard]] std::size_t taken() const { return taken_; }
  /// Whether the cursor has tried to read past the end, so that more bytes could change the result.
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
/// A secret's bytes as a transcript would show them. With `from_terminal`, the carriage return that the
/// terminal has added to each line's end is dropped.
std::string text_in(std::string_view bytes, bool from_terminal);

}  // namespace shell_registry
