#pragma once

#include <cstddef>
#include <string>

#include "shell_registry/person.hpp"

namespace server::dialog {

/// What the dialog says. All that the agent could have chosen stands behind a label of ours, with its control
/// characters as escapes. Of a command over `command_bytes`, the middle is left out, and the dialog says so.
std::string wording(const shell_registry::Prompt& prompt, std::size_t command_bytes);

}  // namespace server::dialog
