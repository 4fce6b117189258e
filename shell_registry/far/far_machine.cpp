#include "shell_registry/far/far_machine.hpp"

#include <cassert>

#include "shell_registry/far/far_shell.hpp"
#include "shell_registry/host/directories.hpp"

namespace shell_registry {

Outcome<std::string> FarMachine::resolve_directory(const std::string& asked, const std::string& base) const {
  using enum error::BadDirectory::Cause;
  if (asked.find('\0') != std::string::npos) return error::BadDirectory{asked, nul_byte};
  const bool from_home = asked == "~" || asked.starts_with("~/");
  if (from_home && link_.facts().home.empty()) return error::BadDirectory{asked, no_home};
  return absolute_directory(from_home ? link_.facts().home + asked.substr(1) : asked, base);
}

std::unique_ptr<ShellProcess> FarMachine::spawn(const Launch& launch) {
  assert(link_.installed());
  return std::make_unique<FarShell>(link_, outer_, launch.environment.find(Dialect::script_variable)->second);
}

void FarMachine::end(std::unique_ptr<ShellProcess> /*shell*/, Duration /*grace*/,
                     [[maybe_unused]] std::function<void()> done) {
  // What ends the launcher is what waits for the processes.
  assert(!done);
  link_.hang_up();
}

}  // namespace shell_registry
