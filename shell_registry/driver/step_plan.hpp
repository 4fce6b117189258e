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
      : spec_(spec), pool_(pool), events_(events) {}

  /// Gives the shell another's state, before any later command.
  void restore(CopySource source);
  /// Whether it has the environment of a client that has left.
  [[nodiscard]] bool has_lost_its_client() const { return !spec_.place && environment_.client.expired(); }
  void adopt_environment(ClientEnvironment environment) { environment_ = std::move(environment); }
  /// One command at a time.
  void add_command(CommandOrder order);
  /// Drops the command, unless it has been taken.
  void drop_command();

  /// The next step, unless there is none or it waits for another shell's state.
  std::optional<Step> take(ShellProcess& process, Time now);
  /// When to try `take` again, even if nothing has happened.
  [[nodiscard]] Time waits_until() const { return Time::max(); }
  /// The running command has printed the mark C.
  void on_checkpoint(int /*number*/, std::string_view /*flags*/, const std::string& /*directory*/,
                     ControlChannel& /*control*/, Time /*now*/) {}
  /// `stopped`: it was ended by force. `directory` is where it left the shell.
  void on_end(const Step& step, bool stopped, const std::string& directory, ControlChannel& control);
  /// `unfinished` is the step during which the shell ended, if any.
  void on_shell_ended(const Step* unfinished, ControlChannel* control);

  void keep_options(std::string_view options) { saved_->options = options; }
  /// What `$?` is to be at the start of the next step.
  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] bool has_command() const;
  [[nodiscard]] bool restoring() const;
  [[nodiscard]] bool has_exit_trap() const { return has_exit_trap_; }
  [[nodiscard]] std::shared_ptr<const SavedState> saved() const { return saved_; }

 private:
  /// A restore that has run, and is to be judged by the next saved state.
  struct Restored {
    note::StateCopied note;
    ShellState wanted;
  };

  bool prepare(Step& step, ShellProcess& process);
  bool prepare_restore(Step& step, ShellProcess& process);
  void follow_up(const Step& step, bool save);
  void end_command(const Step& step, bool stopped);
  void collect_state(ControlChannel* control);

  const ShellSpec& spec_;
  TextPool& pool_;
  std::vector<DriverEvent>& events_;
  std::deque<Step> steps_;
  std::shared_ptr<SavedState> saved_ = std::make_shared<SavedState>();
  std::optional<Restored> restored_;
  ClientEnvironment environment_{spec_.inherited, spec_.client};
  int status_ = 0;
  bool has_exit_trap_ = false;
};

}  // namespace shell_registry
