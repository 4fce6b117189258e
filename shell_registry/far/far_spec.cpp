#include "shell_registry/far/far_spec.hpp"

#include <utility>

namespace shell_registry {

Outcome<ShellSpec> far_spec(const ShellSpec& outer, FarMachine& machine) {
  const FarFacts& facts = machine.link().facts();
  ShellSpec spec{.id = outer.id,
                 .name = outer.name,
                 .dialect = facts.dialect,
                 .program = facts.place,
                 .variables = fixed_variables(),
                 // They describe one connection, so a copy keeps its own.
                 .requested = {"SSH_AUTH_SOCK", "SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "SUDO_TTY",
                               "XDG_SESSION_ID", "DISPLAY", "HOSTNAME"},
                 .size = outer.size,
                 .load_rc = false,
                 .bash_habits = true,
                 .saves_after_hooks = outer.saves_after_hooks,
                 .startup_timeout = outer.startup_timeout,
                 .place = facts.place};
  // The launcher has chosen one that the far side knows.
  spec.variables.erase("TERM");
  if (!outer.via) return spec;

  for (const auto& [name, value] : outer.via->variables) {
    spec.variables[name] = value;
    spec.requested.push_back(name);
  }
  if (!outer.via->directory) return spec;
  auto directory = machine.resolve_directory(*outer.via->directory, machine.current_directory());
  if (auto* error = std::get_if<Error>(&directory)) return std::move(*error);
  spec.directory = std::get<std::string>(std::move(directory));
  return spec;
}

}  // namespace shell_registry
