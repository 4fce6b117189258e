#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/dialects/state_format.hpp"

namespace shell_registry {

/// Escapes the text as in a URI, which leaves one word of ASCII. `base::percent_decoded` undoes it.
std::string escaped_word(std::string_view text);

/// The state of a shell that saves only its environment and its directory stack. It has a line of
/// `NAME env VALUE` for each variable, with both escaped.
class EnvironmentListing : public StateFormat {
 public:
  [[nodiscard]] static std::string line_for(std::string_view name, std::string_view value);

  [[nodiscard]] std::optional<std::string> exported_value(std::string_view statement) const override;

 protected:
  /// A change of variables, apart from the `statements` that `Dialect::set_variable` has written.
  struct Edits {
    /// Escaped words: `NAME=VALUE`, or the name of a variable to remove. A space follows each.
    std::string words;
    std::string statements;
  };

  ~EnvironmentListing() = default;

  [[nodiscard]] static Edits edits_for(const StateChange& change);
};

}  // namespace shell_registry
