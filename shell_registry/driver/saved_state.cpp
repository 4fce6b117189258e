#include "shell_registry/driver/saved_state.hpp"

#include <algorithm>
#include <array>

namespace shell_registry {
namespace {

/// Without those that describe the process and not the work, and those that the caller chose for this shell.
Declarations portable_declarations(const ShellSpec& spec, const ShellState& state) {
  Declarations all = spec.dialect->state().declarations(*state.variables);
  for (const char* name : {"PWD", "SHLVL", "_", "GPG_TTY"}) all.erase(name);
  for (const std::string& name : spec.requested) all.erase(name);
  if (spec.writable) {
    for (const char* name : {"TMPDIR", "TMPPREFIX"}) all.erase(name);
  }
  return all;
}

/// A shell may list the keys of an associative array in any order.
bool have_same_bytes(std::string_view one, std::string_view other) {
  std::array<long, 256> surplus{};
  for (const unsigned char byte : one) ++surplus[byte];
  for (const unsigned char byte : other) --surplus[byte];
  return std::ranges::count(surplus, 0) == std::ssize(surplus);
}

}  // namespace

std::string restore_text(const ShellSpec& spec, const std::string& terminal, const ShellState& from,
                         const ShellState& to) {
  const Declarations present = portable_declarations(spec, from);
  const Declarations wanted = portable_declarations(spec, to);
  const auto lacks = [](const Declarations& declarations, const auto& entry) {
    const auto found = declarations.find(entry.first);
    return found == declarations.end() || found->second != entry.second;
  };

  StateFormat::StateChange change{from, to};
  for (const auto& entry : present) {
    if (lacks(wanted, entry)) change.unset.push_back(entry.first);
  }
  for (const auto& entry : wanted) {
    if (lacks(present, entry)) change.declare.push_back(entry.second);
    if (lacks(present, entry)) change.variables.set.emplace(entry);
  }
  const bool names_terminal = spec.dialect->state().declarations(*to.variables).contains("GPG_TTY");
  return (names_terminal ? spec.dialect->set_variable("GPG_TTY", terminal) : "") +
         spec.dialect->state().restore_state(change);
}

std::vector<std::string> not_restored(const ShellSpec& spec, const ShellState& wanted,
                                      const ShellState& restored) {
  std::vector<std::string> names;
  Declarations present = portable_declarations(spec, restored);
  for (const auto& [name, statement] : portable_declarations(spec, wanted)) {
    if (!have_same_bytes(statement, present[name])) names.emplace_back(name);
  }
  for (const std::string_view name : wanted.names_beyond(restored)) names.emplace_back(name);
  return names;
}

}  // namespace shell_registry
