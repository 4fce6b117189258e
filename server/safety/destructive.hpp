#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace server {

struct DestructivePart {
  /// What makes it destructive, in a few words of static text.
  std::string_view kind;
  /// The command's words, without their quotes. Empty if the script is too complex to judge.
  std::string command;
};
using Hazard = std::optional<DestructivePart>;

/// Judges a script by its commands' words, and returns the first that is destructive. This is advice and no
/// boundary: it sees nothing that a variable, an alias, a file or another language hides.
Hazard find_hazard(std::string_view script);

}  // namespace server
