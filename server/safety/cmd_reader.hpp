#pragma once

#include "server/safety/simple_commands.hpp"

namespace server {

/// `for_each_command` for the Command Prompt. `%NAME%` stands as `${NAME}`, and `set NAME=VALUE` becomes
/// `NAME=VALUE`.
void for_each_cmd_command(std::string_view script, int depth, const CommandVisitor& visit);

}  // namespace server
