#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/dialects/shell_state.hpp"

namespace shell_registry {

/// How much of a shell's state some code may change.
enum class Change {
  nothing,
  /// The first two parts of a ShellState, which are quick to save.
  variables,
  anything,
};

/// A command's text, with the checkpoints at which it saves the state while it runs.
struct PreparedCommand {
  /// What runs from the start, or from one checkpoint, until the next.
  struct Stage {
    /// The state stays as it is while the stage's programs run.
    bool steady = false;
    /// No later stage changes the state either.
    bool final = false;
    /// What the stages before it may have left for its checkpoint to save.
    Change unsaved = Change::nothing;
  };

  std::string text;
  Change change = Change::anything;
  /// By the number of the checkpoint. The command starts at 0.
  std::vector<Stage> stages{1};
  /// If not empty, `Change::variables` means only these, as `ChangedNames` lists them.
  std::string names;
};

/// What turns one state into another. It refers to the texts of both.
struct StateChange {
  struct Edits {
    /// What goes or changes, and then what comes or changes.
    std::vector<std::string_view> remove;
    Declarations set;
  };

  StateChange() = default;
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a deque may allocate
  StateChange(StateChange&&) = default;
  StateChange& operator=(StateChange&&) noexcept = default;

  /// Stores code that is in neither state, and returns a view that lasts as long as this change.
  std::string_view keep(std::string code) { return written_.emplace_back(std::move(code)); }

  Edits variables;
  Edits functions;
  /// All that the shell is to have, since a restore starts by putting these out of its way.
  Declarations aliases;
  Declarations options;

 private:
  std::deque<std::string> written_;
};

/// How one kind of shell saves its state, and takes on another's.
class StateFormat {
 public:
  /// Whether a ShellState has more than the exported variables.
  [[nodiscard]] virtual bool saves_all_state() const { return false; }
  /// `options` are those of the previous command's end mark.
  [[nodiscard]] virtual PreparedCommand prepare(std::string_view command, const ShellState& /*state*/,
                                                std::string_view /*options*/) const {
    return {std::string(command)};
  }
  /// Writes what `ShellState::parse` reads.
  [[nodiscard]] virtual std::string save_state(std::string_view file, Change change) const = 0;
  /// Saves only the variables in the `names` of a PreparedCommand.
  [[nodiscard]] virtual std::string save_names(std::string_view file, std::string_view /*names*/) const {
    return save_state(file, Change::variables);
  }
  [[nodiscard]] virtual std::string restore_state(const StateChange& change) const = 0;

  // Each of these takes one part of a ShellState apart.
  /// The variables, without the shell's own and without those that are not `wanted`.
  [[nodiscard]] Declarations declarations(std::string_view variables,
                                          bool (*wanted)(std::string_view name) = nullptr) const {
    std::vector<Declaration> found;
    while (!variables.empty()) {
      const auto [name, statement] = take_variable(variables);
      if (!name.empty() && (wanted == nullptr || wanted(name)) && !is_own_variable(name))
        found.emplace_back(name, statement);
    }
    return Declarations(std::move(found));
  }
  [[nodiscard]] virtual Declarations options(std::string_view options) const {
    return lines_by_name(options);
  }
  [[nodiscard]] virtual Declarations functions(const ShellState& /*state*/) const { return {}; }
  [[nodiscard]] virtual Declarations aliases(std::string_view /*aliases*/) const { return {}; }

  /// Whether the variable belongs to the shell or to its script.
  [[nodiscard]] virtual bool is_own_variable(std::string_view /*name*/) const { return false; }
  /// Whether the option belongs to the process, or lasts only for one command.
  [[nodiscard]] virtual bool is_own_option(std::string_view /*name*/) const { return false; }
  /// What a program finds in its environment after this declaration, if anything.
  [[nodiscard]] virtual std::optional<std::string> exported_value(std::string_view /*statement*/) const {
    return std::nullopt;
  }

  /// What `restore_state` needs to define a function as at `origin`, the rest of its line in `origins`.
  [[nodiscard]] virtual std::string define_at(std::string_view /*origin*/, std::string_view function) const {
    return std::string(function);
  }
  /// Whether the function asks the shell for its source file.
  [[nodiscard]] virtual bool needs_origin(std::string_view /*function*/) const { return false; }

 protected:
  ~StateFormat() = default;

 private:
  /// Takes one variable off the front of the listing. Its name is empty if it can't be restored.
  virtual Declaration take_variable(std::string_view& variables) const { return take_named_line(variables); }
};

}  // namespace shell_registry
