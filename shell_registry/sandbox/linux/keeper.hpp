#pragma once

// A client's launcher runs the keeper inside its sandbox, with a socket to the server as stdin. The launcher
// can't run the shell itself: that would have no terminal of its own, and the sandbox would end with it.
//
// 1. The keeper forks. Its child sends the server one byte, the root directory and two new sockets. The first
//    leads to the keeper alone, and is `Confinement::keeper`. The second leads to the child, and so the
//    kernel tells the server the child's pid in the server's own namespace.
// 2. On the second, the server sends one byte, a terminal, the control channel and a file with the order.
// 3. Under the server's own sandbox, the child sends the listener of its seccomp filter, with a NUL.
// 4. The child becomes the shell, which closes that socket. If it can't, it says why there.

#include <string>

#include "shell_registry/host/machine.hpp"

namespace shell_registry {

/// The order, which tells the keeper's child what shell to become. It lists only the variables that differ
/// from those the launcher was given, so that the launcher's own changes stay.
std::string keeper_order(const Launch& launch);

}  // namespace shell_registry
