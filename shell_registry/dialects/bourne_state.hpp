#pragma once

#include "shell_registry/dialects/state_format.hpp"

namespace shell_registry {

/// What the states of bash, zsh and sh have in common.
class BourneState : public StateFormat {
 public:
  [[nodiscard]] bool may_change_state(std::string_view command, const ShellState& state) const override;
  [[nodiscard]] std::string save_state(std::string_view file, Change change) const override;
  [[nodiscard]] Declarations declarations(std::string_view variables) const override;

 protected:
  /// `own_variables` are those that belong to the shell or to its script, with spaces between them.
  explicit BourneState(std::string_view own_variables) : own_variables_(own_variables) {}
  ~BourneState() = default;

 private:
  std::string_view own_variables_;
};

const StateFormat& bash_state();
const StateFormat& zsh_state();
const StateFormat& sh_state();

}  // namespace shell_registry
