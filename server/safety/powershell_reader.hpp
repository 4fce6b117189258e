#pragma once

#include "server/safety/simple_commands.hpp"

namespace server {

/// `for_each_command` for PowerShell. A string in the place of a command becomes an `echo` of it, and
/// `$name = 'value'` becomes `name=value`.
void for_each_powershell_command(std::string_view script, int depth, const CommandVisitor& visit);

}  // namespace server
