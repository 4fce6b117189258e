#pragma once

// Windows has many spellings for one command. Rules and commands are compared in one of them.

#include <string>
#include <string_view>
#include <vector>

#include "server/safety/words.hpp"

namespace server {

/// In small letters, and without its folder, its module or an ending such as ".exe".
std::string windows_program_name(std::string_view word);

/// The command with its alias resolved, operands in small letters and with forward slashes, and `-Force` and
/// `/F` as long options. Every command that removes files becomes `remove-item`. `words` is not empty.
std::vector<std::string> canonical_windows_command(Words words);

}  // namespace server
