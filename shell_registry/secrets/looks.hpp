#pragma once

#include <string_view>

#include "shell_registry/secrets/names.hpp"

namespace shell_registry {

/// How much a value looks like a secret, whatever its name.
enum class Looks {
  /// One ordinary word, a number, a version, a path, an address, or an example such as `your-api-key`.
  harmless,
  /// Several words: `correct-horse-battery`, but also `created_at`.
  words,
  /// An example with a number: `secret123`.
  trivial,
  /// Words with a number or a symbol: `Summer2024!`.
  mixed,
  random,
};

Looks looks_of(std::string_view value);

/// How secret a value must look under such a name: the weaker the name's hint, the more the value must show.
constexpr Looks looks_needed_for(Telling name) {
  return name == Telling::surely ? Looks::words : name == Telling::probably ? Looks::mixed : Looks::random;
}

}  // namespace shell_registry
