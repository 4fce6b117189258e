#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/dialects/shell_state.hpp"

namespace shell_registry {

/// How much of a shell's state some code may change.
enum class Change { nothing, variables, anything };

/// A command's text, ready to be run.
struct PreparedCommand {
  std::string text;
  Change change = Change::anything;
};

/// How one kind of shell saves its state, and takes on another's.
class StateFormat {
 public:
  /// What turns one state into another.
  struct StateChange {
    const ShellState& from;
    const ShellState& to;
    /// The variables that go or change, and then the statements that set those that come or change.
    std::vector<std::string_view> unset;
    std::vector<std::string_view> declare;
    struct {
      Definitions set;
    } variables;
  };

  /// Whether a ShellState has more than the exported variables.
  [[nodiscard]] virtual bool saves_all_state() const { return false; }
  [[nodiscard]] virtual bool may_change_state(std::string_view /*command*/,
                                              const ShellState& /*state*/) const {
    return true;
  }
  [[nodiscard]] virtual PreparedCommand prepare(std::string_view command, const ShellState& state,
                                                std::string_view /*options*/) const {
    return {std::string(command), may_change_state(command, state) ? Change::anything : Change::nothing};
  }
  /// Writes what `ShellState::parse` reads.
  [[nodiscard]] virtual std::string save_state(std::string_view file, Change change) const = 0;
  /// Without the variables that the shell keeps for itself. By default, each line is a name and a statement.
  [[nodiscard]] virtual Declarations declarations(std::string_view variables) const;
  [[nodiscard]] virtual std::string restore_state(const StateChange& change) const = 0;

 protected:
  ~StateFormat() = default;
};

}  // namespace shell_registry
