#pragma once

#include "shell_registry/results.hpp"

namespace server {

/// As clients see it, such as "waiting-for-input".
const char* name_of(shell_registry::CommandStatus status);
const char* name_of(shell_registry::ShellStatus status);

}  // namespace server
