#include "base/quoting.hpp"
#include "shell_registry/dialects/bourne_state.hpp"

namespace shell_registry {
namespace {

constexpr std::string_view bash_variables =
    "_ BASH BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_ARGV0 BASH_CMDS BASH_COMMAND BASH_LINENO "
    "BASH_MONOSECONDS BASH_REMATCH BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO BASH_VERSION BASH_XTRACEFD "
    "COLUMNS COMP_WORDBREAKS DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD HISTFILE "
    "LINENO LINES PIPESTATUS PPID PROMPT_COMMAND PS1 PS2 PWD RANDOM SECONDS SHELLOPTS SRANDOM UID";

class BashState final : public BourneState {
 public:
  BashState() : BourneState(bash_variables) {}

  [[nodiscard]] bool saves_all_state() const override { return true; }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    // Functions are listed with their aliases expanded, and may hold extended patterns.
    std::string text = "\\builtin unalias -a\nbuiltin set +ak +o posix; builtin shopt -s extglob\n";
    for (const std::string_view name : change.unset)
      text += "builtin unset -n " + base::single_quoted(name) + "; builtin unset -v " +
              base::single_quoted(name) + "\n";
    for (const std::string_view statement : change.declare) text.append(statement) += '\n';
    for (const std::string_view name : change.from.names_beyond(change.to))
      text += "builtin unset -f " + base::single_quoted(name) + "\n";
    if (change.from.functions != change.to.functions)
      text += "builtin eval " + base::single_quoted(*change.to.functions) + "\n";
    return text + "{\n" + *change.to.options + *change.to.aliases + "}\n";
  }
};

}  // namespace

const StateFormat& bash_state() {
  static const BashState format;
  return format;
}

}  // namespace shell_registry
