#include "base/quoting.hpp"
#include "shell_registry/dialects/bourne_state.hpp"

namespace shell_registry {
namespace {

class ZshState final : public BourneState {
 public:
  ZshState() : BourneState("COLUMNS HISTFILE LINES PS1 PWD TTY _") {}

  [[nodiscard]] bool saves_all_state() const override { return true; }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    // An error such as a read-only variable would end the whole file, but for `eval`.
    const auto guarded = [](std::string_view code) {
      return "builtin eval " + base::single_quoted(code) + "\n";
    };
    std::string text = "\\builtin emulate -R zsh; \\builtin unalias -m '*'; \\builtin unalias -sm '*'\n";
    for (const std::string_view name : change.unset)
      text += guarded("builtin unset " + base::single_quoted(name));
    for (const std::string_view statement : change.declare) text += guarded(statement);
    for (const std::string_view name : change.from.names_beyond(change.to))
      text += "builtin unfunction -- " + base::single_quoted(name) + "\n";
    if (change.from.functions != change.to.functions) text += guarded(*change.to.functions);
    return text + guarded(*change.to.aliases + *change.to.options);
  }
};

}  // namespace

const StateFormat& zsh_state() {
  static const ZshState format;
  return format;
}

}  // namespace shell_registry
