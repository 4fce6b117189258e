#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/driver/events.hpp"
#include "shell_registry/driver/step.hpp"

namespace shell_registry {

/// Decides which steps a shell runs, and what each one's end means. ShellDriver gets them to the shell.
class StepPlan {
 public:
  StepPlan(const ShellSpec& spec, TextPool& pool, std::vector<DriverEvent>& events)
      : spec_(spec), events_(events), keeper_(spec, pool) {}

  /// Gives the shell another's state, before any later command.
  void restore(CopySource source);
  /// Whether it has the environment of a client that has left.
  [[nodiscard]] bool has_lost_its_client() const { return !spec_.place && environment_.client.expired(); }
  /// Before any later command, the variables that it has only inherited take this client's values.
  void adopt_environment(ClientEnvironment environment);
  /// One command at a time.
  void add_command(CommandOrder order);
  /// Drops the command, unless it has been taken.
  void drop_command();

  /// The next step, unless there is none, or it waits for another shell's state or for work on a large one.
  std::optional<Step> take(ShellProcess& process, Time now);
  /// When to try `take` again, even if nothing has happened.
  [[nodiscard]] Time waits_until() const { return waits_until_; }
  /// The running command has printed the mark C, in that directory.
  void on_checkpoint(int number, std::string_view flags, const std::string& directory,
                     ControlChannel& control, Time now);
  /// `stopped`: it was ended by force. `directory` is where it left the shell.
  void on_end(const Step& step, bool stopped, const std::string& directory, ControlChannel& control);
  /// `unfinished` is the step during which the shell ended, if any.
  void on_shell_ended(const Step* unfinished, ControlChannel* control);

  void keep_options(std::string_view options) { saved_.options = options; }
  /// What `$?` is to be at the start of the next step.
  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] bool has_command() const;
  [[nodiscard]] bool restoring() const { return saved_.restores_done < saved_.restores_asked; }
  /// Some step has set an EXIT trap, though that may have run or been removed since.
  [[nodiscard]] bool may_have_exit_trap() const { return may_have_exit_trap_; }
  [[nodiscard]] std::shared_ptr<const SavedState> saved() const { return keeper_.saved(); }

 private:
  /// One for each step that restores a state, and that has not been taken.
  struct Copy {
    CopySource source;
    /// This shell had run before, so it may be elsewhere, and hooks may have changed it since its last save.
    bool is_reused;
    std::optional<Time> waits_since;
    /// The source has saved its state since the copy was asked for, or has been asked to.
    bool has_fresh_source = false;
    /// The copy no longer waits for its source, and `source.saved` is a snapshot of the source's state.
    bool has_begun = false;
    /// The text of the step that restores the state has been written.
    bool is_written = false;
  };

  bool awaits_source(Copy& copy, Time now);
  void begin(Copy& copy);
  bool prepare(Step& step, ShellProcess& process, Time now);
  bool prepare_command(Step& step, ShellProcess& process, Time now);
  bool prepare_restore(ShellProcess& process);
  bool prepare_save(Step& step, ShellProcess& process, Time now);
  void schedule_saves(Time now);
  void follow_up(const Step& step, Change unsaved);
  void end_command(const Step& step, bool stopped);
  void collect_state(ControlChannel* control);

  const ShellSpec& spec_;
  std::vector<DriverEvent>& events_;
  std::deque<Step> steps_;
  std::deque<Copy> copies_;
  StateKeeper keeper_;
  SavedState& saved_ = *keeper_.saved();
  ClientEnvironment environment_{spec_.inherited, spec_.client};
  Time waits_until_ = Time::max();
  int status_ = 0;
  bool may_have_exit_trap_ = false;
  /// When the latest save was sent, until `schedule_saves` has looked at how long it took.
  std::optional<Time> save_sent_;
  /// After a save that was slow to fail, no other is tried until this time, unless a copy asks for it.
  Time next_save_;
};

}  // namespace shell_registry
