#pragma once

#include <string_view>
#include <utility>

#include <sys/types.h>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/host.hpp"

namespace shell_registry {

/// Our end, then the shell's. Throws std::system_error.
std::pair<base::Descriptor, base::Descriptor> open_control_channel(const Launch& launch);
/// As write(2), but never blocks, nor raises SIGPIPE in whoever embeds us when the shell is dead.
ssize_t write_control_channel(int channel, std::string_view text);

/// Starts a program as the leader of a new session on `terminal`, with `control`, default signal handling and
/// no other descriptors. Returns its pid; the caller reaps it. Throws std::system_error.
int spawn_on_terminal(const Launch& launch, int terminal, int control);

/// Kills and reaps a child that is not wanted after all.
void discard_child(int pid);

}  // namespace shell_registry
