#pragma once

// The items of a `keys` argument: names of keys, and text.

#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/terminal/keys.hpp"

namespace server {

/// Starts an item that is text to type.
inline constexpr std::string_view text_prefix = "Type:";

std::optional<std::string> text_in(std::string_view key_name);
/// Throws mcp::BadArgument.
shell_registry::Key key_named(const std::string& name);

}  // namespace server
