#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "shell_registry/core/command.hpp"
#include "shell_registry/core/command_timeout.hpp"
#include "shell_registry/driver/driver_stack.hpp"
#include "shell_registry/host/host.hpp"
#include "shell_registry/input/console.hpp"
#include "shell_registry/observer.hpp"
#include "shell_registry/output/store.hpp"
#include "shell_registry/requests.hpp"
#include "shell_registry/secrets/shell_redaction.hpp"

namespace shell_registry {

using Observers = std::vector<Observer*>;

/// One shell's commands, their output, and the screen.
class Shell {
 public:
  /// Throws std::system_error.
  Shell(Host& host, ShellSpec spec, const Config& config, const Observers& observers, TextPool& pool);

  /// These two need a shell that is idle, though it may still be starting.
  void copy_state_of(const Shell& source);
  /// `patience`: how long a hook may hold the command up.
  std::shared_ptr<Command> run(CommandOrder order, std::optional<Duration> timeout, Duration patience);
  /// A command must have begun.
  std::optional<Error> send(InputRequest& request);
  /// A person's keys. False if no command runs or the queue is full.
  bool type(std::string_view bytes);
  void stop(CommandStatus as);
  /// The caller is being told that the running command asks for input or has printed what was awaited, or
  /// a person has taken the keyboard. Either way somebody attends to it now, so it is never timed out.
  void lift_timeout() { timeout_.lift(); }
  /// Ends the processes. The output stays readable, and the state can still be copied.
  void close(const std::function<void()>& done);
  /// For a shell that has been closed but is kept: moves its output from memory to disk.
  void park();

  // Shells within its commands.
  /// The running command stands at a shell's prompt, or soon will, and later commands are for that shell.
  void enter();
  /// It looks for that shell, or for the one that its launcher leads to.
  [[nodiscard]] bool entering() const { return entry_.has_value(); }
  /// Why the latest attempt failed, if it did.
  [[nodiscard]] const std::optional<Error>& entry_failure() const { return entry_failure_; }
  /// An inner shell waits for a command. The command that led there still counts as `running`.
  [[nodiscard]] bool idle_inside() const { return !running_ && !launchers_.empty(); }
  /// Refuses a call that was made before its caller could know that the innermost shell had ended.
  std::optional<Error> check_place(Time called);

  /// Takes in the output that has woken the loop, or as much of it as a turn has time for. What earlier turns
  /// have left waits for one that is `scheduled`, or every shell's wake-up would cost every shell's time.
  void receive(bool scheduled);
  /// `asked`: somebody wants to know whether the command waits for input. Returns when to call it again.
  Time advance(Time now, bool asked);
  /// Brings the directory and the wait for input up to date, when nobody has been following them.
  void refresh();

  /// All of a result but its output. Counts as telling the caller. `command` is null if there has been none.
  CommandResult report(Command* command, bool with_screen);
  /// Adds the ends and the question that no result has reported, and that have not been announced.
  /// It leaves out the commands that a call in flight is `about_to_report`.
  void announce(std::vector<Announcement>& announcements, const std::function<bool(int)>& about_to_report);
  /// The oldest command whose end or question no result has reported, and since when that has been so.
  [[nodiscard]] std::optional<std::pair<Time, std::shared_ptr<Command>>> unreported() const;
  [[nodiscard]] ShellInfo info() const;
  [[nodiscard]] ShellStatus status() const;
  /// The latest by default, which is null if there has been none.
  [[nodiscard]] Outcome<std::shared_ptr<Command>> command(std::optional<int> id) const;
  [[nodiscard]] const std::shared_ptr<Command>& running() const {
    return idle_inside() ? launchers_.back() : running_;
  }
  /// The running command waits for input.
  [[nodiscard]] bool asks() const;
  [[nodiscard]] bool has_jobs() const;
  [[nodiscard]] bool hides_input() const;
  /// For the next result.
  void add_notice(Notice notice) { notices_.push_back(std::move(notice)); }
  std::vector<Notice> take_notices() { return std::exchange(notices_, {}); }
  std::vector<Finding> take_findings() { return std::exchange(findings_, {}); }
  [[nodiscard]] std::shared_ptr<const SavedState> saved_state() const;
  [[nodiscard]] std::uint64_t disk_bytes() const { return store_.disk_bytes(); }
  [[nodiscard]] const ShellSpec& spec() const { return drivers_.outermost().spec(); }

  [[nodiscard]] const std::string& id() const { return spec().id; }
  [[nodiscard]] const std::string& name() const { return spec().name; }
  /// These two are about where its next command would run, which may be inside another shell.
  [[nodiscard]] const std::string& directory() const { return place().directory(); }
  [[nodiscard]] const Machine& machine() const { return place().machine(); }
  /// The shell whose state a copy gets. Null while a launcher has not led to it.
  [[nodiscard]] const ShellDriver* home() const;
  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] bool restoring() const { return driver().plan().restoring(); }
  /// It will be ready for a first command, or fail, without anyone's help.
  [[nodiscard]] bool opening() const { return !started_ || restoring() || (entering() && !asks()); }
  [[nodiscard]] bool stopping() const { return driver().stopping(); }
  [[nodiscard]] bool closed() const { return closed_; }
  /// It was closed because it had been idle, or had crashed.
  [[nodiscard]] bool parked() const { return parked_; }
  [[nodiscard]] const std::optional<Error>& start_failure() const { return start_failure_; }
  [[nodiscard]] const std::optional<int>& exit_code() const { return exit_code_; }
  [[nodiscard]] Console& console() { return *console_; }

  void touch() { touched_ = loop_.now(); }
  [[nodiscard]] Time touched() const { return touched_; }

 private:
  /// A search for the shell that the running command leads to.
  struct Entry {
    Time began;
    /// The caller says that it is there. Otherwise only a prompt is probed.
    bool vouched_for = false;
  };

  /// Follows every call of the driver that can make events.
  void handle_events();
  void handle(const event::Started& started);
  void handle(const event::Submitted& submitted);
  void handle(const event::Began& began);
  void handle(const event::Printed& printed);
  void handle(const event::Piped& piped);
  void handle(const event::Finished& finished);
  void handle(const event::Refused& refused);
  void handle(const event::Noticed& noticed);
  void handle(const event::Found& found);
  void handle(const event::Exited& exited);
  void handle(const event::Entered& entered);
  void handle(const event::NotEntered& failure);
  void handle(const event::Left& left);

  Time seek_prompt(Time now);
  [[nodiscard]] bool at_shell_prompt() const;
  [[nodiscard]] bool connecting() const { return spec().via && !connected_; }
  void fail_entry(Error error);
  void on_launcher_ended(int exit_code);
  [[nodiscard]] std::string quoted_screen() const;

  /// True if nothing was left to read.
  bool receive_up_to(std::size_t limit);
  Time attend_console(Time now, bool asked);
  void sample(Time now);
  /// These take output that has been through `redaction_`.
  void show_printed(std::string_view bytes);
  void show_piped(std::string_view bytes);
  /// True if there was any.
  bool show_released(ShellRedaction::Released released);
  void add_output(Command& command, std::string_view bytes);
  void time_out();
  void finish(CommandStatus status, int exit_code);
  void forget_dropped();
  void describe_running(CommandResult& result);
  void note_suspended();
  [[nodiscard]] bool has_new_question() const;
  void note_job_output(const Command* reported, std::vector<Notice>& notices);
  [[nodiscard]] Tty& tty() const { return driver().process()->tty(); }
  [[nodiscard]] ShellDriver& driver() { return drivers_.innermost(); }
  [[nodiscard]] const ShellDriver& driver() const { return drivers_.innermost(); }
  [[nodiscard]] const ShellDriver& place() const;

  const EventLoop& loop_;
  const Observers& observers_;
  std::unique_ptr<Console> console_;
  OutputStore store_;
  DriverStack drivers_;
  /// Null unless secrets are to be redacted.
  std::unique_ptr<ShellRedaction> redaction_;

  std::deque<std::shared_ptr<Command>> commands_;
  /// In the innermost shell.
  std::shared_ptr<Command> running_;
  /// The commands that led there, outermost first, but for the launcher of a `via`.
  std::vector<std::shared_ptr<Command>> launchers_;
  std::optional<Entry> entry_;
  std::optional<Error> entry_failure_;
  /// The id and state of the shell that this one copies, until its launcher has led to a shell.
  std::optional<std::pair<std::string, std::shared_ptr<const SavedState>>> model_;
  /// When a caller was told that the innermost shell had ended. `Time::max()` until one is.
  Time told_of_end_;
  CommandTimeout timeout_;
  /// The latest that has begun: what reaches the terminal is its output.
  std::shared_ptr<Command> printing_;
  /// The same for the pipe, among those without a terminal.
  std::shared_ptr<Command> piping_;
  std::set<int> with_job_output_;
  /// For the next result, whichever command it is about.
  std::vector<Notice> notices_;
  std::vector<Finding> findings_;

  int pid_ = 0;
  bool started_ = false;
  /// Its launcher has led to a shell.
  bool connected_ = false;
  bool closed_ = false;
  bool parked_ = false;
  std::optional<int> exit_code_;
  std::optional<Error> start_failure_;
  Time touched_;
};

}  // namespace shell_registry
