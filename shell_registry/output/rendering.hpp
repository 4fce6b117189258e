#pragma once

#include <string_view>

namespace shell_registry {

enum class Rendering {
  /// The bytes come from a terminal, and their redraws are applied.
  terminal,
  /// The same, but the bytes have passed through two terminals, as with `docker run -t`, and each has added a
  /// carriage return to every line.
  two_terminals,
  /// The bytes come from a pipe. Escape sequences are removed, and carriage returns and backspaces stay.
  plain,
};

Rendering rendering_for(std::string_view command, bool tty);

}  // namespace shell_registry
