#pragma once

#include <string>
#include <string_view>

#include "server/render/reply.hpp"

namespace server {

/// Whether the lines of `part` all stand in `whole`, in the same order. Blanks around them don't count.
[[nodiscard]] bool shows_all(std::string_view whole, std::string_view part);

/// Without the blank rows above and below, the indentation that all rows share, and blanks at their ends.
[[nodiscard]] std::string without_margins(std::string_view screen);

/// Adds the cursor's line to the text, unless the text ends with it.
void add_prompt(Reply& reply, std::string_view prompt, bool on_screen);

}  // namespace server
