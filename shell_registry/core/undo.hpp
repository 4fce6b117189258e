#pragma once

// A reply may never reach its client. These make the functions that then take back what it told of.
// Such a function keeps no command alive.

#include <functional>
#include <memory>

#include "shell_registry/core/command.hpp"

namespace shell_registry {

/// Call this before the command is reported, and its output taken.
[[nodiscard]] std::function<void()> undo_for_report(const std::shared_ptr<Command>& command);
[[nodiscard]] std::function<void()> undo_for_announcement(const std::shared_ptr<Command>& command);

}  // namespace shell_registry
