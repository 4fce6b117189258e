#pragma once

#include <string>

#include "shell_registry/core/client_scope.hpp"
#include "shell_registry/driver/startup.hpp"
#include "shell_registry/requests.hpp"

namespace shell_registry {

/// What the client's shells inherit: its variables with a UTF-8 locale, and without a history file.
Variables inherited_variables(const ClientScope& client);

/// Checks a request, and works out how to start the shell `id` that it asks for.
Outcome<ShellSpec> make_shell_spec(const std::string& id, const OpenRequest& request,
                                   const ClientScope& client);

}  // namespace shell_registry
