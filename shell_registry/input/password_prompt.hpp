#pragma once

#include <string_view>

namespace shell_registry {

/// Whether the cursor's line asks for a password or the like, by its words. On the alternate screen it is
/// more likely a line of a file in an editor, so there only the prompts of sudo and ssh count.
bool asks_for_password(std::string_view line, bool on_alternate_screen);

}  // namespace shell_registry
