#pragma once

// Finds the shell in which a command, or the work on a file, can start at this turn.

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "shell_registry/core/router.hpp"

namespace shell_registry {

/// What a request wants of its shell.
struct Seat {
  Placement placement;
  /// The directory to change to before the command. Finding the shell makes it absolute, and may set or clear
  /// it.
  std::optional<std::string>& directory;
  /// See `Turn::Caller::awaited`.
  std::shared_ptr<Shell>& awaited;
  /// If `inside` is left open, an inner shell that has been entered is meant.
  bool prefers_inner = false;
};

/// A shell whose innermost level is free and has the caller's environment, or why there is none at this turn.
using Seating = std::variant<std::shared_ptr<Shell>, Error, Later>;

Seating find_seat(const Seat& seat, Turn& turn, const ShellTable& table, Router& router);

/// Why the shell takes no more commands: it has crashed, or has failed to start. Nothing if it still takes
/// them.
std::optional<Error> why_gone(Shell& shell);

}  // namespace shell_registry
