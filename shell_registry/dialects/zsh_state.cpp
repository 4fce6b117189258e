#include <map>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/bourne_state.hpp"

namespace shell_registry {
namespace {

class ZshState final : public BourneState {
 public:
  ZshState() : BourneState("COLUMNS HISTFILE LINES PS1 PWD TTY _ zshexit_functions") {}

  [[nodiscard]] bool saves_all_state() const override { return true; }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    // An error such as a read-only variable would end the whole file, but for `eval`.
    const auto guarded = [](std::string_view code) {
      return "builtin eval " + base::single_quoted(code) + "\n";
    };
    std::string text = "\\builtin emulate -R zsh; \\builtin unalias -m '*'; \\builtin unalias -sm '*'\n";
    for (const std::string& name : change.variables.remove)
      text += guarded("builtin unset " + base::single_quoted(name));
    for (const auto& [name, statement] : change.variables.set) text += guarded(statement);
    for (const std::string& name : change.functions.remove) text += "builtin unfunction -- " + name + "\n";
    // Together, since zsh parses the start of the file each time, and that may be all of it.
    std::map<std::string_view, std::string> by_origin;
    for (const auto& [name, code] : change.functions.set) {
      std::string_view function = code;
      const std::string_view origin = base::take_until(function, '\n');
      by_origin[origin] += base::single_quoted(function) + '\n';
    }
    for (const auto& [origin, words] : by_origin)
      text += "__sr_definitions=(\n" + words + ")\n" + guarded("__sr_define " + std::string(origin));
    return text + guarded(lines_of(change.aliases) + lines_of(change.options));
  }

  [[nodiscard]] Declarations functions(const ShellState& state) const override {
    Declarations found = split_functions(state, " () {");
    // They are EXIT traps by other names.
    for (const char* name : {"TRAPEXIT", "zshexit"}) found.erase(name);
    return found;
  }

  [[nodiscard]] bool is_own_option(std::string_view name) const override {
    // The script keeps `errexit` in `csh_junkie_history`.
    return base::among(name,
                       "option:cshjunkiehistory option:errexit option:errreturn option:localoptions "
                       "option:monitor option:pipefail "
                       "option:unset option:verbose option:xtrace");
  }

  /// `origin` is the quoted arguments of `__sr_define`, and gets a first line that `restore_state` takes off.
  [[nodiscard]] std::string define_at(std::string_view origin, std::string_view function) const override {
    return std::string(origin).append("\n").append(function);
  }

  [[nodiscard]] bool needs_origin(std::string_view function) const override {
    return function.find("%x") != std::string_view::npos ||
           function.find("functions_source") != std::string_view::npos ||
           function.find("funcsourcetrace") != std::string_view::npos;
  }
};

}  // namespace

const StateFormat& zsh_state() {
  static const ZshState format;
  return format;
}

}  // namespace shell_registry
