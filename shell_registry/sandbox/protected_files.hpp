#pragma once

#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// The files and folders that exist now, and that a program outside the sandbox will run or obey: those in
/// and around the `writable` folders, the user's own, and this executable. The paths may lead through links.
Paths find_protected_files(const Paths& writable);

}  // namespace shell_registry
