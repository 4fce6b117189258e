#pragma once

// A shell can't be asked for its state while it waits for a program. So a command saves the state itself,
// before each program that follows a change:
//
//   . venv/bin/activate && CHECKPOINT && server
//
// A checkpoint is a call of `__sr_checkpoint NUMBER CHANGE [PROGRAM...] "$_"`, which returns the status that
// it found. It saves as much as CHANGE says, which may be a list of `ChangedNames`, and everything if the
// previous checkpoint's programs were functions. It then prints the mark `C;STEP;NUMBER;FLAGS;PWD`. FLAGS has
// `s` if a save was due, and `f` if one of the programs is a function or an alias.

#include <string_view>

#include "shell_registry/dialects/changed_names.hpp"
#include "shell_registry/dialects/state_format.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {

/// The word by which the scripts know that change.
std::string_view name_of(Change change);

/// The text to insert before a pipeline, to call a function that passes the status on. The call is made under
/// the same condition, and gets `$_` as its last argument.
std::string call_before(Pipeline::Condition condition, std::string_view words);

/// For bash, zsh and sh. `state` is null if the shell can't list its functions, so that any word may name
/// one. `watched`: the shell would show the checkpoints, as under `set -v`, so there are none. `unsaved` is
/// what may have changed before the command.
PreparedCommand with_checkpoints(std::string_view command, const ShellState* state, bool watched,
                                 Change unsaved = Change::nothing, ChangedNames names = {});

}  // namespace shell_registry
