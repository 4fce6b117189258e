#include "server/render/screen.hpp"

#include <algorithm>
#include <vector>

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

std::string without_margins(std::string_view screen) {
  std::vector<std::string_view> rows;
  std::size_t indent = std::string_view::npos;
  while (!screen.empty()) {
    auto row = base::take_until(screen, '\n');
    row = row.substr(0, row.find_last_not_of(' ') + 1);
    indent = std::min(indent, row.find_first_not_of(' '));
    if (!row.empty() || !rows.empty()) rows.push_back(row);
  }
  while (!rows.empty() && rows.back().empty()) rows.pop_back();
  for (auto& row : rows) row.remove_prefix(std::min(indent, row.size()));
  return base::join(rows, "\n");
}

void add_prompt(Reply& reply, std::string_view prompt, bool on_screen) {
  prompt = base::trim(prompt);
  if (base::trim(reply.text).ends_with(prompt)) return;
  reply.add_line((on_screen ? "[Cursor on: " : "[Prompt: ") + std::string(prompt) + "]");
}

}  // namespace server
