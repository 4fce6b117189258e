#include <algorithm>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/bourne_state.hpp"

namespace shell_registry {
namespace {

constexpr std::string_view bash_variables =
    "_ BASH BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_ARGV0 BASH_CMDS BASH_COMMAND BASH_LINENO "
    "BASH_MONOSECONDS BASH_REMATCH BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO BASH_VERSION BASH_XTRACEFD "
    "COLUMNS COMP_WORDBREAKS DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD HISTFILE "
    "LINENO LINES PIPESTATUS PPID PS2 PWD RANDOM SECONDS SHELLOPTS SRANDOM UID";

/// `-i`, `-l` and `-u` act on each assignment, and a value may be older than they are. So they come after it.
std::string declare(std::string_view name, std::string_view statement) {
  constexpr std::string_view start = "declare -";
  std::string_view assignment = statement.substr(std::min(start.size(), statement.size()));
  const std::string flags(base::take_until(assignment, ' '));
  if (flags.find_first_of("ilu") == std::string::npos) return std::string(statement) + "\n";
  const char* kind = flags.starts_with('a') ? "a " : flags.starts_with('A') ? "A " : "- ";
  return std::string(start) + kind + std::string(assignment) + "\n" + std::string(start) + flags + " " +
         std::string(name) + "\n";
}

class BashState final : public BourneState {
 public:
  BashState() : BourneState(bash_variables) {}

  [[nodiscard]] bool saves_all_state() const override { return true; }

  [[nodiscard]] std::string save_names(std::string_view file, std::string_view names) const override {
    return "\\__sr_save " + base::single_quoted(file) + " " + std::string(names);
  }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    // Functions are listed with their aliases expanded, and may hold extended patterns.
    std::string text = "\\builtin unalias -a\nbuiltin set +ak +o posix; builtin shopt -s extglob\n";
    for (const std::string_view name : change.variables.remove)
      text += "builtin unset -n " + base::single_quoted(name) + "; builtin unset -v " +
              base::single_quoted(name) + "\n";
    for (const auto& [name, statement] : change.variables.set) text += declare(name, statement);
    for (const std::string_view name : change.functions.remove)
      text += "builtin unset -f " + base::single_quoted(name) + "\n";
    for (const auto& [name, code] : change.functions.set)
      text += "builtin eval " + base::single_quoted(code) + "\n";
    // `set` must come before `shopt`, some of whose options change with POSIX mode.
    std::string shopts;
    text += "{ :\n";
    for (const auto& [name, line] : change.options)
      (line.starts_with("shopt") ? shopts : text).append(line) += '\n';
    // Not within the braces: a list of some 20,000 commands overflows bash's stack.
    return text.append(shopts).append("}\n").append(lines_of(change.aliases, "\\builtin "));
  }

  [[nodiscard]] Declarations options(std::string_view options) const override {
    std::vector<Declaration> found;
    while (!options.empty()) {
      const std::string_view line = base::take_until(options, '\n');
      const bool is_switch = line.starts_with("set ") || line.starts_with("shopt ");
      found.emplace_back(is_switch ? line.substr(line.rfind(' ') + 1) : line.substr(0, line.find(' ')), line);
    }
    return Declarations(std::move(found));
  }

  [[nodiscard]] Declarations functions(const ShellState& state) const override {
    return split_functions(state, " () ");
  }

  [[nodiscard]] bool is_own_option(std::string_view name) const override {
    return base::among(name, "errexit monitor noexec nounset onecmd pipefail verbose xtrace");
  }

  [[nodiscard]] std::string define_at(std::string_view origin, std::string_view function) const override {
    if (origin.empty()) return std::string(function);
    return "\\__sr_define_at " + base::single_quoted(origin) + " " + base::single_quoted(function);
  }

  [[nodiscard]] bool needs_origin(std::string_view function) const override {
    return function.find("BASH_SOURCE") != std::string_view::npos;
  }

 private:
  [[nodiscard]] ChangedNames changed_names(const ShellState& state) const override {
    return ChangedNames(state);
  }
};

}  // namespace

const StateFormat& bash_state() {
  static const BashState format;
  return format;
}

}  // namespace shell_registry
