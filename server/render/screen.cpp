#include "server/render/screen.hpp"

#include "base/strings.hpp"

namespace server {

bool shows_all(std::string_view whole, std::string_view part) {
  while (!part.empty()) {
    const auto line = base::trim(base::take_until(part, '\n'));
    while (!line.empty() && base::trim(base::take_until(whole, '\n')) != line) {
      if (whole.empty()) return false;
    }
  }
  return true;
}

void add_prompt(Reply& reply, std::string_view prompt, bool on_screen) {
  prompt = base::trim(prompt);
  if (base::trim(reply.text).ends_with(prompt)) return;
  reply.add_line((on_screen ? "[Cursor on: " : "[Prompt: ") + std::string(prompt) + "]");
}

}  // namespace server
