#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/this_system.hpp"

namespace server {

struct ProgramRun;

struct DestructivePart {
  /// What makes it destructive, in a few words of static text.
  std::string_view kind;
  /// The command's words, without their quotes. Empty if the script is too complex to judge.
  std::string command;
};
using Hazard = std::optional<DestructivePart>;

/// Judges a script by its commands' words, and returns the first that is destructive. This is advice and no
/// boundary: it sees nothing that an alias, a file, another language or an earlier command's variable hides.
Hazard find_hazard(std::string_view script, base::System system = base::this_system);

/// The same for text that is typed into a running program, which may be a shell or a database's client.
Hazard find_typed_hazard(std::string_view text);

/// Judges one program, without whatever it runs in turn. Throws TooComplex.
bool is_destructive(const ProgramRun& run);

}  // namespace server
