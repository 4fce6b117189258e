#include "server/record/captions.hpp"

#include <algorithm>

#include "base/quoting.hpp"
#include "server/render/statuses.hpp"

namespace server {

std::string command_caption(std::string_view command) {
  std::string caption;
  do {
    const std::string_view line = command.substr(0, command.find('\n'));
    command.remove_prefix(std::min(line.size() + 1, command.size()));
    caption.append(caption.empty() ? "\x1b[1m$ " : "\x1b[1m> ")
        .append(base::visible(line))
        .append("\x1b[m\r\n");
  } while (!command.empty());
  return caption;
}

std::string ending_caption(shell_registry::CommandStatus status, int exit_code) {
  const bool completed = status == shell_registry::CommandStatus::completed;
  if (completed && exit_code == 0) return {};
  return "\x1b[2m[" + (completed ? "exit code " + std::to_string(exit_code) : name_of(status)) +
         "]\x1b[m\r\n";
}

}  // namespace server
