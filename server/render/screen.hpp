#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/render/reply.hpp"

namespace server {

/// Whether the lines of `part` all stand in `whole`, in the same order. Blanks around them don't count.
[[nodiscard]] bool shows_all(std::string_view whole, std::string_view part);

/// The screen under a heading, without its blank margins, and with long runs of equal rows folded.
[[nodiscard]] std::string compact_screen(std::string_view screen);

/// To follow the screen's rows.
[[nodiscard]] std::string highlight_lines(const std::vector<shell_registry::Highlight>& highlights);

/// Adds the cursor's line to the text, unless the text ends with it.
void add_prompt(Reply& reply, std::string_view prompt, bool on_screen);

}  // namespace server
