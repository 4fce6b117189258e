#include "server/render/statuses.hpp"

#include <array>

namespace server {

const char* name_of(shell_registry::CommandStatus status) {
  constexpr std::array names{"completed", "running",     "waiting-for-input",
                             "timed-out", "interrupted", "crashed"};
  return names.at(static_cast<std::size_t>(status));
}

const char* name_of(shell_registry::ShellStatus status) {
  constexpr std::array names{"idle", "busy", "waiting-for-input", "crashed"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace server
