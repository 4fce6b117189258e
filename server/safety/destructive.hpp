#pragma once

#include <optional>
#include <string_view>

namespace server {

/// What makes a command destructive, in a few words of static text.
using Hazard = std::optional<std::string_view>;

/// Judges a script by its commands' words. This is advice and no boundary: it sees nothing that a variable,
/// an alias, a file or another language hides.
Hazard find_hazard(std::string_view script);

}  // namespace server
