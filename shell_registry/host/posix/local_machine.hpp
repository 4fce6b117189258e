#pragma once

#include "shell_registry/host/host.hpp"
#include "shell_registry/host/local/asio_loop.hpp"
#include "shell_registry/host/posix/guardian.hpp"

namespace shell_registry {

/// This machine, on which shells are children of this process. The arguments must outlive it.
std::unique_ptr<Machine> make_local_machine(AsioLoop& loop, Guardian& guardian, PrivateFiles& files);

}  // namespace shell_registry
