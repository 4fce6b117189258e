#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/dialects/shell_state.hpp"

namespace shell_registry {

/// The variables that a command can change in bash, if its text proves that it changes no others. bash takes
/// milliseconds to list them all, and the next program would wait for that after every `cd` or `export`.
class ChangedNames {
 public:
  /// Stands for a command that may change any variable.
  ChangedNames() = default;
  /// `state` is bash's before the command.
  explicit ChangedNames(const ShellState& state);

  /// Takes the pipelines that may change variables, in the order in which they run. One that is given twice
  /// in a row counts once.
  void add(std::string_view pipeline);
  void give_up() { searches_left_ = -1; }
  /// The names, with a comma before each. Empty if any variable may change.
  [[nodiscard]] std::string list() const;

 private:
  bool take(std::string_view pipeline);
  bool take_name(std::string_view name);
  bool assigns_nothing(std::string_view word);
  bool is_plain(std::string_view name, bool and_number);

  std::string_view listing_;
  std::string_view latest_;
  std::vector<std::string_view> names_;
  int searches_left_ = -1;
};

}  // namespace shell_registry
