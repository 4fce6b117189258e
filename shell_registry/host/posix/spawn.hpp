#pragma once

#include "shell_registry/host/machine.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// Starts a program as the leader of a new session on `terminal`, with `control`, default signal handling and
/// no other descriptors. Returns its pid; the caller reaps it.
/// Throws std::system_error.
int spawn_on_terminal(const Launch& launch, int terminal, int control, const Confinement& confinement);

/// Makes this process what `spawn_on_terminal` would start. It returns only on failure, with `errno` set.
void exec_on_terminal(const Launch& launch, int terminal, int control, const Confinement& confinement);

/// Starts a helper in a new session without a terminal. `command` has its path and its arguments, and
/// `descriptors` become its first three or four, and its only ones. The rest is as for `spawn_on_terminal`.
int spawn_helper(const std::vector<std::string>& command, const Variables& environment,
                 const std::vector<int>& descriptors);

/// Kills and reaps a child that is not wanted after all.
void discard_child(int pid);

}  // namespace shell_registry
