#pragma once

#include "shell_registry/host/local/asio_loop.hpp"
#include "shell_registry/host/posix/guardian.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// A child of this process that leads a Unix session on a pseudo-terminal, and that the guardian knows of.
/// Its owner ends the session, has the guardian let go of it, and reaps the child. Throws std::system_error.
std::unique_ptr<ShellProcess> start_local_shell(AsioLoop& loop, const Launch& launch, PrivateFiles& files,
                                                Guardian& guardian, Time& last_addressed,
                                                std::unique_ptr<Confinement> confinement);

}  // namespace shell_registry
