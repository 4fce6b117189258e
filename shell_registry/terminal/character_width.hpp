#pragma once

namespace shell_registry {

/// How many columns a character takes: 0, 1 or 2.
int character_width(char32_t code);

}  // namespace shell_registry
