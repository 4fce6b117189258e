#pragma once

#include <string_view>

namespace shell_registry {

enum class Rendering {
  /// The bytes come from a terminal, and their redraws are applied.
  terminal,
  /// The same, but they have passed through a second one, which has ended each line with CR LF already.
  two_terminals,
  /// The bytes come from a pipe. Escape sequences are removed, and carriage returns and backspaces stay.
  plain,
};

Rendering rendering_for(std::string_view command, bool tty);

}  // namespace shell_registry
