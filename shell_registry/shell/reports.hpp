#pragma once

// What callers are told about a shell: descriptions, results and news.

#include <memory>
#include <vector>

#include "shell_registry/shell/shell.hpp"

namespace shell_registry {

/// A command's end or question, or the end of its job, that no result has reported.
struct News {
  std::shared_ptr<Command> command;
  Feed::Event event;
  Time since;
};

[[nodiscard]] ShellStatus status_of(Shell& shell);
[[nodiscard]] ShellInfo describe(Shell& shell);
/// Whether a result for this command, which may be null, leaves its reader thinking of another machine.
[[nodiscard]] bool is_elsewhere(Shell& shell, const Command* command);
[[nodiscard]] error::Busy busy(Shell& shell);
/// All of a result but its output. The notes and news in it count as told. `command` is null if the shell has
/// run none.
CommandResult report(Shell& shell, Command* command, const Presence& reader, bool with_screen);
/// The shell's unreported ends, oldest first, and then its command's question if that is unreported too.
[[nodiscard]] std::vector<News> news_of(Shell& shell);

}  // namespace shell_registry
