#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/safety/destructive.hpp"

namespace server {

using Words = std::span<const std::string>;

/// Whether `word` is in a space-separated list.
bool among(std::string_view word, std::string_view list);

/// The hazard of one program with these arguments, apart from whatever it runs in turn.
Hazard program_hazard(std::string_view program, Words arguments);
/// The hazard of writing to this path.
Hazard output_hazard(std::string_view path);

}  // namespace server
