#pragma once

#include <string>
#include <string_view>
#include <variant>

namespace shell_registry {

/// An RE2 pattern, applied line by line. Cheap to copy.
class Pattern {
 public:
  /// The pattern, or what is wrong with it.
  static std::variant<Pattern, std::string> compile(std::string_view source);

  [[nodiscard]] bool matches(std::string_view line) const;
};

}  // namespace shell_registry
