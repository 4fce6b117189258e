#pragma once

#include <string_view>

#include "shell_registry/secrets/spelling.hpp"

namespace shell_registry {

inline constexpr std::string_view private_key_prefix = "-----BEGIN ";

/// A PEM or PGP private key block, also with something before each line, as in a diff, or all on one line,
/// as in JSON. Without its last line it ends where its base64 does, and its first line alone is no secret.
SecretMatch match_private_key(std::string_view bytes, std::size_t at);

}  // namespace shell_registry
