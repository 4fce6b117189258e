#pragma once

// Commands never pass through a shell's terminal, so recordings and viewers show them as captions.

#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/results.hpp"

namespace server {

/// Resets every mode that a program may have set on its terminal, except the alternate screen. It does not
/// move the cursor.
inline constexpr std::string_view default_modes =
    "\x1b[m\x1b(B\x1b>\x1b[4l\x1b[?7h\x1b[?25h\x1b[?1l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?1005l"
    "\x1b[?1006l\x1b[?1015l\x1b[?2004l";

/// The command as visible text, with a prompt before each line.
std::vector<std::string> command_lines(std::string_view command);
/// The same as terminal bytes.
std::string command_caption(std::string_view command);
/// How a command ended. Empty for a success.
std::string ending_words(shell_registry::CommandStatus status, int exit_code);
/// The same as terminal bytes.
std::string ending_caption(shell_registry::CommandStatus status, int exit_code);

}  // namespace server
