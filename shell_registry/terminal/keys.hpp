#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shell_registry {

/// A named key, such as Up or Ctrl+C. What it sends depends on the terminal's modes: see `Terminal::encode`.
struct Key {
  /// Any letter case. Nothing if the name is unknown.
  static std::optional<Key> parse(std::string_view name);
  static Key enter();
  /// The valid names, for an error message.
  static std::string_view names();

  std::string normal;
  /// While a program has asked for application cursor keys.
  std::string application;
};

}  // namespace shell_registry
