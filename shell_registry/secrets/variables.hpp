#pragma once

// Which variables hold secrets, and their values where a shell's language spells them.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace shell_registry {

/// Whether a variable of that name may hold a secret.
bool names_secret(std::string_view name);

/// The value in one of `Dialect::declarations`. Empty for an array, or a variable without a value.
std::string declared_value(std::string_view name, std::string_view statement);

/// The names and values of a script's `NAME=value` words that name a secret and need no expansion.
std::vector<std::pair<std::string_view, std::string>> secret_assignments(std::string_view script);

}  // namespace shell_registry
