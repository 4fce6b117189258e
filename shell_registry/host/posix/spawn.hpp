#pragma once

#include "shell_registry/host/machine.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// Starts a program as the leader of a new session on `terminal`, with `control`, default signal handling and
/// no other descriptors. Returns its pid; the caller reaps it.
/// Throws std::system_error.
int spawn_on_terminal(const Launch& launch, int terminal, int control, const Confinement& confinement);

/// Kills and reaps a child that is not wanted after all.
void discard_child(int pid);

}  // namespace shell_registry
