#pragma once

#include <string_view>

namespace shell_registry {

/// Whether the cursor's line is a shell's prompt, and not a question or a progress bar. `line_editor`: the
/// program has asked for bracketed pastes, as those of bash, zsh and fish do. In doubt it is not.
[[nodiscard]] bool is_shell_prompt(std::string_view line, bool line_editor);

}  // namespace shell_registry
