#pragma once

#include "shell_registry/dialects/changed_names.hpp"
#include "shell_registry/dialects/state_format.hpp"

namespace shell_registry {

/// What the states of bash, zsh and sh have in common.
class BourneState : public StateFormat {
 public:
  [[nodiscard]] PreparedCommand prepare(std::string_view command, const ShellState& state,
                                        std::string_view options) const override;
  [[nodiscard]] std::string save_state(std::string_view file, Change change) const override;
  [[nodiscard]] Declarations aliases(std::string_view aliases) const override;
  [[nodiscard]] bool is_own_variable(std::string_view name) const override;
  [[nodiscard]] std::optional<std::string> exported_value(std::string_view statement) const override;

 protected:
  /// `own_variables` are those that belong to the shell or to its script, with spaces between them.
  explicit BourneState(std::string_view own_variables) : own_variables_(own_variables) {}
  ~BourneState() = default;

  /// Cuts the listing of all functions before each line that is a function's name followed by `opening`.
  static Declarations split_functions(const ShellState& state, std::string_view opening);
  /// The code of each declaration on a line of its own after `prefix`, in the order of their names.
  static std::string lines_of(const Declarations& declarations, std::string_view prefix = {});

 private:
  [[nodiscard]] virtual ChangedNames changed_names(const ShellState& /*state*/) const { return {}; }
  Declaration take_variable(std::string_view& variables) const override;

  std::string_view own_variables_;
};

const StateFormat& bash_state();
const StateFormat& zsh_state();
const StateFormat& sh_state();

}  // namespace shell_registry
