#include "shell_registry/far/far_machine.hpp"

#include <utility>

#include "shell_registry/host/directories.hpp"

namespace shell_registry {

Outcome<ShellSpec> FarMachine::spec_within(const ShellSpec& outer) const {
  const FarFacts& facts = link_.facts();
  ShellSpec spec{.id = outer.id,
                 .name = outer.name,
                 .dialect = facts.dialect,
                 .program = facts.place,
                 .variables = fixed_variables(facts.tools),
                 // These variables describe one connection, so a copy keeps its own.
                 .requested = {"SSH_AUTH_SOCK", "SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "SUDO_TTY",
                               "XDG_SESSION_ID", "DISPLAY", "HOSTNAME"},
                 .size = outer.size,
                 .load_rc = false,
                 .bash_habits = true,
                 .saves_after_hooks = outer.saves_after_hooks,
                 .startup_timeout = outer.startup_timeout,
                 .grace = outer.grace,
                 .place = facts.place};
  // Keep the TERM that the launcher has chosen, since the far side knows that one.
  spec.variables.erase("TERM");
  if (!outer.via) return spec;

  for (const auto& [name, value] : outer.via->variables) {
    spec.variables[name] = value;
    spec.requested.push_back(name);
  }
  if (!outer.via->directory) return spec;
  auto directory = resolve_directory(*outer.via->directory, current_directory());
  if (auto* error = std::get_if<Error>(&directory)) return std::move(*error);
  spec.directory = std::get<std::string>(std::move(directory));
  return spec;
}

Outcome<std::string> FarMachine::resolve_directory(const std::string& asked, const std::string& base) const {
  using enum error::BadDirectory::Cause;
  if (auto bad = check_directory_name(asked)) return std::move(*bad);
  const bool from_home = asked == "~" || asked.starts_with("~/");
  if (from_home && link_.facts().home.empty()) return error::BadDirectory{asked, no_home};
  return absolute_directory(from_home ? link_.facts().home + asked.substr(1) : asked, base);
}

void FarMachine::end(std::unique_ptr<ShellProcess> /*shell*/, Duration /*time_to_exit*/,
                     std::function<void()> done) {
  link_.hang_up();
  // There is nothing to wait for here. The outer level waits for the processes when it ends the launcher.
  done();
}

}  // namespace shell_registry
