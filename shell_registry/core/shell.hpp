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
#include "shell_registry/driver/shell_driver.hpp"
#include "shell_registry/host/host.hpp"
#include "shell_registry/input/console.hpp"
#include "shell_registry/observer.hpp"
#include "shell_registry/output/store.hpp"
#include "shell_registry/requests.hpp"

namespace shell_registry {

using Observers = std::vector<Observer*>;

/// One shell's commands, their output, and the screen.
class Shell {
 public:
  /// Throws std::system_error.
  Shell(Host& host, ShellSpec spec, const Config& config, const Observers& observers, TextPool& pool);

  /// These two need a shell that is idle, though it may still be starting.
  void copy_state_of(const Shell& source) { driver_.restore(source.id(), source.saved_state()); }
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

  /// Takes in the output that has woken the loop, or as much of it as a turn has time for.
  void receive();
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
  [[nodiscard]] const std::shared_ptr<Command>& running() const { return running_; }
  [[nodiscard]] bool has_jobs() const;
  [[nodiscard]] bool hides_input() const;
  std::vector<Notice> take_notices() { return std::exchange(notices_, {}); }
  std::vector<Finding> take_findings() { return std::exchange(findings_, {}); }
  [[nodiscard]] std::shared_ptr<const SavedState> saved_state() const { return driver_.plan().saved(); }
  [[nodiscard]] std::uint64_t disk_bytes() const { return store_.disk_bytes(); }
  [[nodiscard]] const ShellSpec& spec() const { return driver_.spec(); }

  [[nodiscard]] const std::string& id() const { return driver_.spec().id; }
  [[nodiscard]] const std::string& name() const { return driver_.spec().name; }
  [[nodiscard]] const std::string& directory() const { return driver_.directory(); }
  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] bool restoring() const { return driver_.plan().restoring(); }
  [[nodiscard]] bool stopping() const { return driver_.stopping(); }
  [[nodiscard]] bool closed() const { return closed_; }
  /// It was closed because it had been idle, or had crashed.
  [[nodiscard]] bool parked() const { return parked_; }
  [[nodiscard]] const std::optional<Error>& start_failure() const { return start_failure_; }
  [[nodiscard]] const std::optional<int>& exit_code() const { return exit_code_; }
  [[nodiscard]] Console& console() { return *console_; }

  void touch() { touched_ = loop_.now(); }
  [[nodiscard]] Time touched() const { return touched_; }

 private:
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

  /// True if nothing was left to read.
  bool receive(std::size_t limit);
  Time attend_console(Time now, bool asked);
  void sample(Time now);
  void add_output(Command& command, std::string_view bytes);
  void time_out();
  void finish(CommandStatus status, int exit_code);
  void forget_dropped();
  void describe_running(CommandResult& result);
  void note_suspended();
  [[nodiscard]] bool has_new_question() const;
  void note_job_output(const Command* reported, std::vector<Notice>& notices);
  [[nodiscard]] Tty& tty() const { return driver_.process()->tty(); }

  const EventLoop& loop_;
  const Observers& observers_;
  std::unique_ptr<Console> console_;
  OutputStore store_;
  ShellDriver driver_;

  std::deque<std::shared_ptr<Command>> commands_;
  std::shared_ptr<Command> running_;
  CommandTimeout timeout_;
  /// The latest that has begun: what reaches the terminal is its output.
  std::shared_ptr<Command> printing_;
  /// The same for the pipe, among those without a terminal.
  std::shared_ptr<Command> piping_;
  std::set<int> with_job_output_;
  /// For the next result, whichever command it is about.
  std::vector<Notice> notices_;
  std::vector<Finding> findings_;
  std::optional<Time> announced_wait_;

  int pid_ = 0;
  bool started_ = false;
  bool closed_ = false;
  bool parked_ = false;
  std::optional<int> exit_code_;
  std::optional<Error> start_failure_;
  Time touched_;
};

}  // namespace shell_registry
