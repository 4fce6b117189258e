#include "shell_registry/dialects/bourne_state.hpp"

#include <algorithm>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

/// The builtins and keywords of bash and zsh that can change what a ShellState holds, or the traps.
constexpr std::string_view changing_builtins =
    ". alias autoload builtin cd chdir command coproc declare disable emulate enable eval exec export fc "
    "float foreach functions getln getopts integer let local mapfile nocorrect noglob popd print private "
    "pushd pushln read readarray readonly repeat set setopt shift shopt source strftime trap typeset umask "
    "unalias unfunction unhash unset unsetopt vared wait zformat zmodload zparseopts zstat zstyle";

/// In `declare -x NAME=value`, `typeset -g -i10 NAME` and the like.
std::string_view declared_name(std::string_view statement) {
  base::take_until(statement, ' ');
  // zsh gives a width as a word of its own.
  while (statement.find_first_of("-+0123456789") == 0) base::take_until(statement, ' ');
  return statement.substr(0, statement.find_first_of("= "));
}

}  // namespace

bool BourneState::may_change_state(std::string_view command, const ShellState& state) const {
  // Where functions can't be listed, any word may name one.
  if (!saves_all_state()) return true;
  bool may = false;
  const Remainder remainder = read_statements(command, [&](const Statement& statement) {
    may = may || statement.assigns || std::ranges::any_of(statement.programs, [&](std::string_view program) {
            if (program == "printf") return statement.text.find("-v") != std::string_view::npos;
            const bool literal = program.find_first_of("$`'\"\\{*?") == std::string_view::npos;
            return !literal || base::among(program, changing_builtins) || state.defines(program);
          });
  });
  return may || remainder.kind != Remainder::Kind::none;
}

std::string BourneState::save_state(std::string_view file, Change /*change*/) const {
  return "\\__sr_save " + base::single_quoted(file);
}

Declarations BourneState::declarations(std::string_view variables) const {
  Declarations found;
  while (!variables.empty()) {
    variables = read_statements(variables, [&](const Statement& statement) {
                  const std::string_view name = declared_name(statement.text);
                  if (!name.empty() && !name.starts_with("__sr") && !base::among(name, own_variables_))
                    found[name] = statement.text;
                }).text;
    // A line that can't be read is left out.
    base::take_until(variables, '\n');
  }
  return found;
}

}  // namespace shell_registry
