#pragma once

#include "shell_registry/driver/startup.hpp"
#include "shell_registry/far/far_machine.hpp"

namespace shell_registry {

/// For the shell that has answered at `machine`, where a command of the shell `outer` has led.
Outcome<ShellSpec> far_spec(const ShellSpec& outer, FarMachine& machine);

}  // namespace shell_registry
