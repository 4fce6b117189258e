#pragma once

#include <array>
#include <string_view>

namespace shell_registry {

/// Every name that hints at a secret contains one of these, in some letter case.
inline constexpr std::array<std::string_view, 8> name_keywords{"key", "token", "secret", "pass",
                                                               "pwd", "pat",   "auth",   "credential"};

/// How surely the name of a variable or a setting says that its value is a secret.
enum class Telling {
  not_at_all,
  /// `key` and `token` are also what loops and parsers call their items.
  faintly,
  /// STRIPE_KEY, but also STORAGE_KEY.
  probably,
  surely,
};

Telling telling_of(std::string_view name);

/// Whether the name has no small letter, like most environment variables.
bool is_in_capitals(std::string_view name);

}  // namespace shell_registry
