#pragma once

// What --sandbox does to a shell. It needs no namespaces, and confines only writes and Unix sockets.

#include <memory>

#include "shell_registry/sandbox/confinement.hpp"
#include "shell_registry/sandbox/linux/connect_broker.hpp"

namespace shell_registry {

/// For a shell that is our child. Throws std::system_error.
std::unique_ptr<Confinement> confine_writes(const Folders& writable, SocketRules sockets);

/// For a shell in a client's sandbox: only the part that runs in the shell's own process. It sends the
/// broker's listener on `socket`.
std::unique_ptr<Confinement> confine_writes(const Folders& writable, int socket);

}  // namespace shell_registry
