#pragma once

#include <string>
#include <vector>

#include "shell_registry/results.hpp"

namespace server {

using Notes = std::vector<std::string>;

Notes notes_for(const std::vector<shell_registry::Notice>& notices);
/// What is missing from its output, and how to get it.
Notes output_notes(const shell_registry::CommandResult& result);
/// Its notices, its output notes, and what to call next.
Notes notes_for(const shell_registry::CommandResult& result);

}  // namespace server
