#pragma once

#include <cstddef>
#include <string>

#include "shell_registry/person.hpp"

namespace server::dialog {

/// What the dialog says. All text that the agent could have chosen stands behind a label of ours, with its
/// control characters as escapes.
class Wording {
 public:
  explicit Wording(shell_registry::Prompt prompt);

  /// Of a command over `command_bytes`, the middle is left out, and the text says so. The time that this
  /// takes does not depend on the command's length, so a caller can try several limits.
  [[nodiscard]] std::string text(std::size_t command_bytes) const;

 private:
  /// The command's length before it was escaped.
  std::size_t whole_command_bytes_;
  shell_registry::Prompt escaped_;
};

}  // namespace server::dialog
