#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/driver/startup.hpp"

namespace shell_registry {

/// A shell's state, as its last finished command left it. Its driver keeps it up to date, and it outlives
/// both.
struct SavedState {
  /// Nothing if none could be saved.
  std::optional<ShellState> state;
  /// The options that `Dialect::command_file` switches on again.
  std::string options;
  /// A newer state is on its way, so whoever wants to copy this one waits.
  bool pending = true;
  /// A newer one could not be saved.
  bool outdated = false;
};

/// The shell whose state another is to get.
struct CopySource {
  std::string id;
  std::shared_ptr<const SavedState> saved = std::make_shared<SavedState>(SavedState{.pending = false});
  /// Where it is, if the copy is to be there too.
  std::optional<std::string> directory;
};

/// The text of a step that turns the state `from` of the shell `spec` into `to`.
std::string restore_text(const ShellSpec& spec, const std::string& terminal, const ShellState& from,
                         const ShellState& to);

/// The names of the variables, functions and aliases in `wanted` that `restored` does not have alike.
std::vector<std::string> not_restored(const ShellSpec& spec, const ShellState& wanted,
                                      const ShellState& restored);

}  // namespace shell_registry
