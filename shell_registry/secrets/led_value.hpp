#pragma once

#include <string_view>

#include "shell_registry/secrets/leads.hpp"
#include "shell_registry/secrets/spelling.hpp"

namespace shell_registry {

/// The value after a lead, if it is a secret and not an example or source code. The match has the lead's
/// name.
SecretMatch match_value(std::string_view bytes, const Lead& lead);

}  // namespace shell_registry
