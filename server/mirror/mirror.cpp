#include "server/mirror/mirror.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "server/mirror/captions.hpp"
#include "shell_registry/terminal/character_width.hpp"

namespace server {

Cells cells_of(std::string_view text) {
  const std::string shown = base::visible(text);
  Cells cells;
  for (std::string_view rest = shown; !rest.empty(); rest.remove_prefix(base::utf8::length(rest.front()))) {
    const char32_t code = base::utf8::decode(rest).value_or(base::utf8::replacement);
    if (shell_registry::character_width(code) > 0) cells.push_back({code});
    if (shell_registry::character_width(code) > 1) cells.push_back({shell_registry::Cell::covered});
  }
  return cells;
}

std::string shown_command(std::string_view command) {
  constexpr std::size_t max_bytes = 16 << 10;
  return base::clip(command, max_bytes);
}

std::optional<Snapshot> Snapshot::take(shell_registry::Registry& registry,
                                       const std::vector<shell_registry::ShellInfo>& shells,
                                       std::string_view shell_id) {
  const auto shell = std::ranges::find(shells, shell_id, &shell_registry::ShellInfo::id);
  if (shell == shells.end()) return std::nullopt;
  return Snapshot{.size = shell->size,
                  .repaint = std::get<std::string>(registry.repaint(shell_id)),
                  .command = shell->command ? std::optional(shown_command(*shell->command)) : std::nullopt};
}

Mirror::Mirror(const Snapshot& snapshot)
    : size_(snapshot.size),
      terminal_(size_),
      command_(snapshot.command.value_or("")),
      running_(snapshot.command.has_value()) {
  std::ignore = terminal_.feed(snapshot.repaint);
}

bool Mirror::feed(std::string_view output) {
  // The mirror's replies to queries are dropped, since the server has sent its own. A program that has asked
  // for the cursor's position will draw by the server's row numbers, which are wrong here after a caption.
  const bool asked_position = terminal_.feed(output).find('R') != std::string::npos;
  return asked_position && std::exchange(shifted_, false) && !terminal_.full_screen();
}

void Mirror::begin_command(std::string_view command) {
  command_ = command;
  running_ = true;
  show_caption(command_caption(command));
}

void Mirror::end_command(std::string_view caption) {
  running_ = false;
  show_caption(caption);
}

void Mirror::show_caption(std::string_view caption) {
  terminal_.restore();
  std::ignore = terminal_.feed(caption);
  shifted_ = true;
}

shell_registry::Terminal::View Mirror::view() {
  auto view = terminal_.view();
  while (std::ssize(view.picture) > view.row + 1 && view.picture.back().empty()) view.picture.pop_back();
  return view;
}

}  // namespace server
