#include "server/mirror/captions.hpp"

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/render/statuses.hpp"

namespace server {

std::vector<std::string> command_lines(std::string_view command) {
  std::vector<std::string> lines;
  do {
    lines.push_back((lines.empty() ? "$ " : "> ") + base::visible(base::take_until(command, '\n')));
  } while (!command.empty());
  return lines;
}

std::string command_caption(std::string_view command) {
  std::string caption;
  for (const std::string& line : command_lines(command))
    caption.append("\x1b[1m").append(line).append("\x1b[m\r\n");
  return caption;
}

std::string ending_words(shell_registry::CommandStatus status, int exit_code) {
  if (status != shell_registry::CommandStatus::completed) return name_of(status);
  return exit_code == 0 ? "" : "exit code " + std::to_string(exit_code);
}

std::string ending_caption(shell_registry::CommandStatus status, int exit_code) {
  const std::string words = ending_words(status, exit_code);
  return words.empty() ? "" : "\x1b[2m[" + words + "]\x1b[m\r\n";
}

}  // namespace server
