#pragma once

#include <string_view>

namespace shell_registry {

/// Whether the cursor's line asks for a password or the like, by its words. On the alternate screen it is
/// more likely a line of a file in an editor, so there only the prompts of sudo and ssh count.
bool asks_for_password(std::string_view line, bool on_alternate_screen);

/// Whether the cursor's line is a shell's prompt, and not a question or a progress bar. `line_editor`: the
/// program has asked for bracketed pastes, as those of bash, zsh and fish do. In doubt it is not.
[[nodiscard]] bool is_shell_prompt(std::string_view line, bool line_editor);
/// Whether the line ends in `$`, `#` or `%`, as no common REPL's prompt does.
bool ends_like_bourne_prompt(std::string_view line);

}  // namespace shell_registry
