#include "server/render/screen.hpp"

#include <algorithm>
#include <vector>

#include <spdlog/fmt/fmt.h>

#include "base/strings.hpp"

namespace server {
namespace {

/// Fewer rows than this, such as an editor's "~", cost no more than the line that would stand for them.
constexpr int least_repeats_to_fold = 10;

}  // namespace

bool shows_all(std::string_view whole, std::string_view part) {
  while (!part.empty()) {
    const auto line = base::trim(base::take_until(part, '\n'));
    while (!line.empty() && base::trim(base::take_until(whole, '\n')) != line) {
      if (whole.empty()) return false;
    }
  }
  return true;
}

ScreenText compact_screen(std::string_view screen) {
  std::vector<std::string_view> rows;
  std::size_t indent = std::string_view::npos;
  while (!screen.empty()) {
    const auto row = base::take_until(screen, '\n');
    rows.push_back(row.substr(0, row.find_last_not_of(' ') + 1));
    indent = std::min(indent, row.find_first_not_of(' '));
  }
  while (!rows.empty() && rows.back().empty()) rows.pop_back();
  auto row = std::ranges::find_if(rows, [](auto each) { return !each.empty(); });
  const int first_row = row == rows.end() ? 1 : static_cast<int>(row - rows.begin()) + 1;

  std::vector<std::string> lines;
  while (row != rows.end()) {
    lines.emplace_back(row->substr(std::min(indent, row->size())));
    const auto repeats = std::find_if(row, rows.end(), [&](auto other) { return other != *row; }) - row - 1;
    if (repeats >= least_repeats_to_fold) {
      lines.push_back(fmt::format("[{} more such rows]", repeats));
      row += repeats;
    }
    ++row;
  }
  return {base::join(lines, "\n"), first_row};
}

void add_screen(Reply& reply, const ScreenText& screen, std::string_view side) {
  if (screen.rows.empty()) return reply.add_line("[Screen blank]");
  std::string label = fmt::format("Screen {}", side);
  if (screen.first_row > 1) label += fmt::format(", from row {}", screen.first_row);
  if (!reply.output.empty()) {
    label += ": the last " + base::counted(std::ranges::count(screen.rows, '\n') + 1, "line");
    if (!reply.output.ends_with('\n')) reply.output += '\n';
  }
  reply.output += screen.rows;
  reply.add_line(bracketed(label));
}

std::string highlight_lines(const std::vector<shell_registry::Highlight>& highlights) {
  std::string lines;
  for (const auto& [row, text] : highlights)
    lines += '\n' + bracketed(fmt::format("highlighted on row {}: {}", row + 1, text));
  return lines;
}

void add_prompt(Reply& reply, std::string_view prompt, bool on_screen) {
  prompt = base::trim(prompt);
  if (base::trim(reply.output).ends_with(prompt)) return;
  reply.add_line(bracketed((on_screen ? "Cursor on: " : "Prompt: ") + std::string(prompt)));
}

}  // namespace server
