#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errand.hpp"
#include "shell_registry/dialects/state_merge.hpp"
#include "shell_registry/driver/startup.hpp"
#include "shell_registry/notes.hpp"

namespace shell_registry {

/// A shell's state, as its latest command or checkpoint left it. It outlives the shell.
struct SavedState {
  /// Nothing if none could be saved.
  std::optional<ShellState> state;
  Baseline start;
  std::string directory;
  /// The options that `Dialect::command_file` switches on again.
  std::string options;
  note::StateCopied::Age age = note::StateCopied::Age::current;
  /// A command has left an EXIT trap.
  bool has_exit_trap = false;

  // A shell that is to copy this state waits until the following fields show that it has settled.
  /// The shell is about to save a newer one.
  bool pending = true;
  /// Until then, the running command is expected to reach a checkpoint or its end.
  Time unsettled_until;
  /// The shell is idle, and a new save may show more, as after a trap has run.
  bool may_be_stale = false;
  /// The state may be stale, and a shell that is to copy it has asked for a new save.
  mutable bool is_wanted = false;
  /// How many states of other shells this shell has been told to take, and how many of those it has dealt
  /// with.
  int restores_asked = 0;
  int restores_done = 0;
};

/// The shell whose state another is to get.
struct CopySource {
  std::string id;
  std::shared_ptr<const SavedState> saved = std::make_shared<SavedState>(SavedState{.pending = false});
  /// The source's directory, if the copy is to go there too.
  std::optional<std::string> directory;

  // What the source had saved when the copy was asked for.
  std::string saved_directory = saved->directory;
  int restores_asked = saved->restores_asked;
};

/// Keeps one shell's SavedState true, and writes the steps that change that state. StepPlan says when.
class StateKeeper {
 public:
  StateKeeper(const ShellSpec& spec, TextPool& pool);

  [[nodiscard]] const std::shared_ptr<SavedState>& saved() const { return saved_; }

  /// Adds checkpoints to a command that is about to be sent, and notes what it may change.
  PreparedCommand begin_command(std::string_view text, Time now);
  /// `flags` are those of the mark C.
  void on_checkpoint(int number, std::string_view flags, ControlChannel& control, Time now);
  /// Returns what is left to save, now that the command has ended.
  Change end_command();
  /// The text of a step that saves the `unsaved` part of the state to `file`.
  [[nodiscard]] std::string save(std::string_view file, Change unsaved) const;
  /// A step other than a command may have changed variables, so the next save must not go by their names.
  void lose_track();

  // Comparing large states takes seconds. So these three call `done` either at once or from `is_ready`, and
  // until then nothing more may be asked.
  /// Writes a step that gives this shell the state `source` of the shell `id`. Both shells must have saved a
  /// state.
  void restore(const std::string& id, const SavedState& source, const std::string& terminal,
               const std::function<void(std::string)>& done);
  /// Writes a step that changes what the shell has inherited. `done` is not called if that changes nothing.
  void adopt(const Variables& inherited, const std::function<void(std::string)>& done);
  /// Takes in what a step has saved. `done` gets the verdict on the restore before it, if there was one.
  void collect(const std::optional<std::string>& text,
               const std::function<void(std::optional<note::StateCopied>)>& done);
  /// False while large states are being compared. Once that is over, this calls the `done` that was waiting.
  bool is_ready() { return errand_.finish(); }
  void abandon_work() { errand_.abandon(); }

  /// A save has failed, and no whole one has worked since.
  [[nodiscard]] bool is_outdated() const { return outdated_; }
  /// Takes in what the shell has saved as it ended, if it could.
  void collect_last(const std::optional<std::string>& text);
  /// The shell has ended before it could take or save the state of `source`, and so passes that one on.
  void pass_on(const SavedState& source);
  /// Null unless a restore has yet to be judged.
  [[nodiscard]] const SavedState* being_restored() const {
    return edit_ && edit_->source ? &*edit_->source : nullptr;
  }

 private:
  /// A step that changes the state. It keeps the states that `change` refers to.
  struct Edit {
    SavedState before;
    /// The state that is being copied. Nothing if the step adopts a client's environment.
    std::optional<SavedState> source;
    note::StateCopied note;
    StateChange change;
  };

  void enter_stage(std::size_t number, bool calls_function, Time now);
  [[nodiscard]] bool may_change_unseen() const;
  void fall_behind();
  bool take_in(const std::optional<std::string>& text);
  [[nodiscard]] Names kept_variables() const;

  const ShellSpec& spec_;
  TextPool& pool_;
  std::shared_ptr<SavedState> saved_ = std::make_shared<SavedState>();
  Variables inherited_ = spec_.inherited;
  bool outdated_ = false;
  bool is_first_save_ = true;

  // These are about the running command.
  std::vector<PreparedCommand::Stage> stages_;
  std::size_t stage_ = 0;
  Change change_ = Change::nothing;
  std::string names_;
  bool has_saved_everything_ = false;

  /// The edit whose step has been written. The next save shows what came of it.
  std::shared_ptr<const Edit> edit_;
  base::Errand errand_;
};

}  // namespace shell_registry
