#pragma once

// The secrets that can be told by their looks: well-known tokens, and private keys.

#include <string_view>
#include <vector>

#include "shell_registry/secrets/spelling.hpp"

namespace shell_registry {

/// The texts that those secrets start with.
std::vector<std::string_view> format_prefixes();

SecretMatch match_format(std::string_view bytes, std::size_t at);

}  // namespace shell_registry
