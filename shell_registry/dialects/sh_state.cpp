#include "base/quoting.hpp"
#include "shell_registry/dialects/bourne_state.hpp"

namespace shell_registry {
namespace {

class ShState final : public BourneState {
 public:
  ShState() : BourneState("HISTFILE PS1 PWD _") {}

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    std::string text;
    for (const std::string_view name : change.variables.remove)
      text += "\\command unset " + base::single_quoted(name) + "\n";
    for (const auto& [name, statement] : change.variables.set)
      text += "\\command eval " + base::single_quoted(statement) + "\n";
    return text + lines_of(change.options);
  }
};

}  // namespace

const StateFormat& sh_state() {
  static const ShState format;
  return format;
}

}  // namespace shell_registry
