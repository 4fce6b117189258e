#pragma once

#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// Where this user's credentials are, or would be. The paths may lead through links.
Paths find_credentials();

}  // namespace shell_registry
