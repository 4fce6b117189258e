#pragma once

#include <string>

#include "shell_registry/core/client_scope.hpp"
#include "shell_registry/driver/startup.hpp"
#include "shell_registry/requests.hpp"

namespace shell_registry {

/// Checks a request, and works out how to start the shell `id` that it asks for.
Outcome<ShellSpec> make_shell_spec(const std::string& id, const OpenRequest& request,
                                   const ClientScope& client);

}  // namespace shell_registry
