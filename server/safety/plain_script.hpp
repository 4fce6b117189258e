#pragma once

#include <string_view>

#include "server/safety/words.hpp"

namespace server {

/// Whether bash, zsh, sh, fish and PowerShell all find the same commands in the script as `for_each_command`
/// does, and its syntax has no other effect: it substitutes nothing, sets nothing and opens no file.
bool is_plain_script(std::string_view script);

/// The same on Windows, where a path may have backslashes. cmd.exe still finds other words in the script, but
/// expands nothing, and neither does a .cmd file that PowerShell hands the words to.
bool is_plain_windows_script(std::string_view script);

/// For a word of such a script: whether it reaches the program as one argument, and as it stands but for `~`.
bool is_plain_word(std::string_view word);

/// Whether a shell itself, given this command, may set a variable or run more than the command names.
bool may_assign_or_evaluate(std::string_view program, Words arguments);

}  // namespace server
