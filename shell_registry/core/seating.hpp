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
  /// Where to go first. Finding the shell may change it.
  std::optional<std::string>& directory;
  /// See `Turn::Caller::awaited`.
  std::shared_ptr<Shell>& awaited;
  /// If `inside` is left open, an inner shell that has been entered is meant.
  bool prefers_inner = false;
};

/// The shell's innermost level is free, and has the caller's environment.
using Seating = std::variant<std::shared_ptr<Shell>, Error, Later>;

Seating find_seat(const Seat& seat, Turn& turn, const ShellTable& table, Router& router);

/// Nothing while it takes commands.
std::optional<Error> why_gone(Shell& shell);

}  // namespace shell_registry
