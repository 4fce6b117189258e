#pragma once

// Finding text in terminal bytes, where colours, cursor moves and a line editor's wraps can interrupt it.

#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/config.hpp"

namespace shell_registry {

/// How long output that may be the start of a secret is held back, once nothing more comes.
namespace hold {
/// It has ended its line, and is a secret only if that was a wrap, whose other half comes at once.
inline constexpr Duration briefly = std::chrono::milliseconds(100);
/// It is so short that it is probably chance, and gives little away.
inline constexpr Duration a_while = std::chrono::seconds(1);
inline constexpr Duration longest = std::chrono::seconds(10);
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
/// Whether `wanted` is spelled from `at` on. A space in it stands for any white space.
SecretMatch match_spelling(std::string_view bytes, std::size_t at, std::string_view wanted);

/// Whether the byte at `at` is a part of an escape sequence, as the `m` of a colour is.
bool is_in_sequence(std::string_view bytes, std::size_t at);
/// The sequences in `bytes` that set colours and modes, and so still count when the text has gone.
std::string settings_in(std::string_view bytes);

}  // namespace shell_registry
