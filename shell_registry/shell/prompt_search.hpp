#pragma once

#include <variant>

#include "shell_registry/errors.hpp"
#include "shell_registry/input/console.hpp"

namespace shell_registry {

/// Decides when a running command stands at a shell's prompt, so that a probe may be typed there.
struct PromptSearch {
  struct Found {};
  /// A `Time` means that the prompt is not there yet, and says when to look again.
  using Progress = std::variant<Found, Time, error::NotEntered>;

  /// `silence_limit` is how long a command that nobody has vouched for may stay silent without showing a
  /// prompt.
  [[nodiscard]] Progress look(Console& console, const Tty& tty, Time now, Duration silence_limit) const;
  /// Whether the command waits for an answer on its way to the prompt, as for a password.
  [[nodiscard]] bool meets_question(Console& console, const Tty& tty) const;

  Time began;
  /// The caller says that the prompt is there. Otherwise only what looks like one is probed.
  bool vouched_for = false;
};

}  // namespace shell_registry
