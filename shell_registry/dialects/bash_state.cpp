#include <algorithm>
#include <functional>
#include <vector>

#include "base/ascii.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/bourne_state.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

constexpr std::string_view bash_variables =
    "_ BASH BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_ARGV0 BASH_CMDS BASH_COMMAND BASH_LINENO "
    "BASH_MONOSECONDS BASH_REMATCH BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO BASH_VERSION BASH_XTRACEFD "
    "COLUMNS COMP_WORDBREAKS DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD HISTFILE "
    "LINENO LINES PIPESTATUS PPID PS2 PWD RANDOM SECONDS SHELLOPTS SRANDOM UID";

constexpr std::string_view source_variable = "BASH_SOURCE";

/// Where `function` may expand `$BASH_SOURCE` or `${BASH_SOURCE[0]}`: the offsets just past those names.
std::vector<std::size_t> uses_of_own_file(std::string_view function) {
  std::vector<std::string_view> literals;
  const Remainder remainder = read_statements(function, [&](const Statement& statement) {
    literals.insert(literals.end(), statement.literals.begin(), statement.literals.end());
  });
  if (remainder.kind != Remainder::Kind::none) return {};

  std::vector<std::size_t> uses;
  auto literal = literals.begin();
  for (auto at = function.find(source_variable); at != std::string_view::npos;
       at = function.find(source_variable, at + 1)) {
    while (literal != literals.end() && literal->end() <= function.begin() + at) ++literal;
    if (literal != literals.end() && literal->begin() <= function.begin() + at) continue;
    std::string_view before = function.substr(0, at);
    const std::string_view after = function.substr(at + source_variable.size());
    const bool in_braces = before.ends_with('{');
    if (in_braces) before.remove_suffix(1);
    const bool is_other_element = in_braces && after.starts_with('[') && !after.starts_with("[0]");
    if (before.ends_with('$') && !before.ends_with("\\$") && !is_other_element &&
        (after.empty() || !base::is_name_part(after.front())))
      uses.push_back(at + source_variable.size());
  }
  return uses;
}

class BashState final : public BourneState {
 public:
  BashState() : BourneState(bash_variables) {}

  [[nodiscard]] bool saves_all_state() const override { return true; }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    // Functions are listed with their aliases expanded, and may hold extended patterns.
    std::string text = "\\builtin unalias -a\nbuiltin set +ak +o posix; builtin shopt -s extglob\n";
    for (const std::string_view name : change.variables.remove)
      text += "builtin unset -n " + base::single_quoted(name) + "; builtin unset -v " +
              base::single_quoted(name) + "\n";
    text += lines_of(change.variables.set);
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

  /// bash gives a function the name of a file only by running that file, and BASH_SOURCE can't be assigned.
  /// So the function gets the name from an ordinary variable, which later copies take along like any other.
  [[nodiscard]] std::string define_at(std::string_view origin, std::string_view function) const override {
    const auto uses = needs_origin(function) ? uses_of_own_file(function) : std::vector<std::size_t>();
    base::take_until(origin, ' ');  // The line.
    if (uses.empty() || origin.empty()) return std::string(function);

    const std::string suffix = '_' + std::to_string(std::hash<std::string_view>()(origin));
    std::string code = std::string(source_variable) + suffix + '=' + base::single_quoted(origin) + '\n';
    std::size_t copied = 0;
    for (const std::size_t use : uses) {
      code.append(function.substr(copied, use - copied)) += suffix;
      copied = use;
    }
    return code.append(function.substr(copied));
  }

  [[nodiscard]] bool needs_origin(std::string_view function) const override {
    for (auto at = function.find(source_variable); at != std::string_view::npos;
         at = function.find(source_variable, at + 1)) {
      if (!function.substr(at + source_variable.size()).starts_with('_')) return true;
    }
    return false;
  }
};

}  // namespace

const StateFormat& bash_state() {
  static const BashState format;
  return format;
}

}  // namespace shell_registry
