#pragma once

#include <memory>

#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/confinement.hpp"
#include "shell_registry/sandbox/linux/socket_rules.hpp"

namespace shell_registry {

/// Runs the launcher of `launch.client_sandbox`, and waits up to 10 s for the keeper inside it (see
/// keeper.hpp). Throws std::system_error, with what the launcher has printed. `sockets` applies only if
/// `launch.writable` is set.
std::unique_ptr<Confinement> enter_client_sandbox(const Launch& launch, PrivateFiles& files,
                                                  SocketRules sockets);

}  // namespace shell_registry
