#pragma once

#include <optional>
#include <string_view>

namespace server {

/// Reads a time as people write it: `15`, `15s`, `500ms`, `1.5 min` or `1h30m`. A bare number is seconds.
std::optional<double> parse_seconds(std::string_view text);

}  // namespace server
