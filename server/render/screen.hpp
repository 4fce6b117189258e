#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/render/reply.hpp"

namespace server {

/// Whether the lines of `part` all stand in `whole`, in the same order. Blanks around them don't count.
[[nodiscard]] bool shows_all(std::string_view whole, std::string_view part);

/// Some of a screen's rows as text.
struct ScreenText {
  std::string rows;
  int first_row = 1;
};

/// The screen without its blank margins, and with long runs of equal rows folded.
[[nodiscard]] ScreenText compact_screen(std::string_view screen);

/// Adds the screen to the end of the output, and a line that says so to the text. `side` is where the output
/// stands, seen from that line.
void add_screen(Reply& reply, const ScreenText& screen, std::string_view side);

/// A line for each highlight. Each line starts with a newline.
[[nodiscard]] std::string highlight_lines(const std::vector<shell_registry::Highlight>& highlights);

/// Adds the cursor's line to the text, unless the output ends with it.
void add_prompt(Reply& reply, std::string_view prompt, bool on_screen);

}  // namespace server
