#pragma once

#include <memory>

#include "shell_registry/host/local/asio_loop.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"

namespace shell_registry {

/// Its destructor waits until the shells that are being ended have gone.
std::unique_ptr<Machine> make_windows_machine(AsioLoop& loop, PrivateFiles& files);

/// Throws std::system_error.
[[noreturn]] void refuse_sandbox();

}  // namespace shell_registry
