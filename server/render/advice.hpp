#pragma once

// The stock hints about what to call next.

#include <optional>
#include <string>

#include "server/render/notes.hpp"
#include "shell_registry/results.hpp"

namespace server {

/// For the command's status. A hint has the same words each time, so that a repeat can be recognised.
Notes advice_for(const shell_registry::CommandResult& result);

/// How to get the rest, if the output was cut.
std::optional<std::string> paging_advice(const shell_registry::CommandResult& result);

[[nodiscard]] bool may_be_working(const shell_registry::CommandResult& result);

}  // namespace server
