#pragma once

// Neither a read-only mount nor Landlock keeps a program from connecting to a Unix socket, and a seccomp
// filter can't read an address. So the filter stops each `connect`, and we make the call on the program's own
// socket, with a copy of the address that the program can't change after it has been checked.

#include <vector>

#include "base/posix/descriptor.hpp"
#include "shell_registry/notes.hpp"
#include "shell_registry/sandbox/linux/socket_rules.hpp"

namespace shell_registry {

/// Takes the listener that SyscallFilter has sent on `socket`, if it has, and answers the calls that wait on
/// it. That takes a thread, which shares nothing with the rest of the server, and ends with the last process
/// under the filter. Throws std::system_error.
void start_connect_broker(const base::Descriptor& socket, SocketRules rules);

/// The note for a new shell if this system can't have a broker, or else none.
std::vector<Note> notes_without_broker();

}  // namespace shell_registry
