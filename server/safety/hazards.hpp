#pragma once

#include <optional>
#include <string_view>

#include "server/safety/wrappers.hpp"

namespace server {

/// What makes a command destructive, in a few words of static text.
using HazardKind = std::optional<std::string_view>;

/// The hazard of one program, apart from whatever it runs in turn.
HazardKind program_hazard(const ProgramRun& run);
/// The hazard of writing to this path.
HazardKind output_hazard(std::string_view path);

}  // namespace server
