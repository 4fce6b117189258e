#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/driver/shell_driver.hpp"
#include "shell_registry/far/far_machine.hpp"
#include "shell_registry/shell/file_work.hpp"
#include "shell_registry/shell/intake.hpp"
#include "shell_registry/shell/job_watch.hpp"
#include "shell_registry/shell/memory_limit.hpp"
#include "shell_registry/shell/oom_watch.hpp"
#include "shell_registry/shell/prompt_search.hpp"
#include "shell_registry/shell/stall_free_loop.hpp"

namespace shell_registry {

/// What all levels of one shell share.
struct Commons {
  const StallFreeLoop& loop;
  TextPool& pool;
  Console console;
  History history;
  Intake intake;
  /// `Config::max_memory_bytes`, which only the root level enforces. Zero means no limit.
  std::uint64_t max_memory_bytes = 0;
  Time last_used = loop.now();
  /// Notes for the next result, whichever command that is about.
  std::vector<Note> notes;
  /// Why the latest search for an inner shell failed, if it did.
  std::optional<Error> entry_failure;
  /// When a caller was told that an inner shell had ended. Nothing from such an end until a caller is told of
  /// it.
  std::optional<Time> inner_exit_reported_at = Time();
};

/// One shell process with its running command. If that command leads to another shell, as `ssh host` does,
/// this level hosts the next: what the command prints is then the inner level's terminal.
class Level {
 public:
  enum class State {
    /// It loads its start-up files. A command may be waiting.
    starting,
    idle,
    running,
    /// Its command is watched for a shell's prompt.
    seeking,
    /// A probe has been typed there, and what answers is being set up as the inner level.
    probing,
    /// The inner level takes the commands.
    hosting,
    /// Its process has gone. It keeps its terminal for as long as it has jobs.
    ended,
    /// It could not start, or its launcher has led to no shell.
    failed,
  };

  static constexpr std::size_t max_depth = 16;

  /// Runs the spec's launcher, if it has one. Throws std::system_error.
  Level(Machine& machine, ShellSpec spec, Commons& commons, std::size_t depth = 0);
  Level(const Level&) = delete;
  ~Level() { end(hung_up_code, {}, inner_time_to_exit()); }

  /// Gives the base level another shell's state, before any later command.
  void copy_state(CopySource source);
  /// `hook_timeout`: how long a hook may hold the command up.
  std::shared_ptr<Command> run(CommandOrder order, std::optional<Duration> timeout, Duration hook_timeout);
  /// Runs the file helper as a command. The order's text is only its label. Unless it `is_listed`, the
  /// history does not get it.
  std::shared_ptr<Command> run(FileWork work, CommandOrder order, bool is_listed,
                               std::optional<Duration> timeout);
  void stop(CommandStatus as);
  /// Lets the running command run for ever, because somebody attends to it.
  void lift_timeout() { timeout_.reset(); }
  /// The running command stands at a shell's prompt, or soon will, and later commands are for that shell.
  void seek_inner();
  void note_suspended();

  /// Takes in that much of what `driver().peek()` has shown.
  void consume(std::size_t count);
  /// These three also act on the levels within this one. The first two return when to call them again.
  Time advance(Time now);
  Time look_at_jobs(Time now);
  void close(const std::function<void()>& done);

  [[nodiscard]] State state() const { return state_; }
  /// It looks for an inner shell, or will once it has started.
  [[nodiscard]] bool entering() const;
  /// It is `entering`, and is not held up by a question such as a password prompt.
  [[nodiscard]] bool entering_unaided() const { return entering() && !asks(); }
  /// Whether the end of a job is still to be told of, here or within.
  [[nodiscard]] bool watches_jobs() const { return !jobs_.empty() || (inner_ && inner_->watches_jobs()); }
  /// Whether to end it would destroy something: a job, a state that could not be saved, or what a command's
  /// EXIT trap is to remove.
  [[nodiscard]] bool holds_work();
  /// The processes, here and within, that are going to outlive the shell because nohup has started them.
  [[nodiscard]] std::vector<std::string> lasting_jobs();
  /// The command has begun, and keys would reach it.
  [[nodiscard]] bool takes_input() const { return runs_callers_command() && state_ != State::probing; }
  /// The command waits for input, and is not just at the prompt that is being sought.
  [[nodiscard]] bool asks() const;
  /// It `asks`, and that should end a call's wait. Once a `wait_for` has matched, a program such as a test
  /// watcher that only listens for keys does not count.
  [[nodiscard]] bool wants_answer() const;
  [[nodiscard]] const std::shared_ptr<Command>& command() const { return command_; }
  /// What the running command does, if it is the file helper.
  [[nodiscard]] const std::optional<FileWork>& file_work() const { return file_work_; }
  [[nodiscard]] const std::optional<int>& exit_code() const { return exit_code_; }
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }
  [[nodiscard]] ShellDriver& driver() { return driver_; }
  [[nodiscard]] const ShellSpec& spec() const { return driver_.spec(); }
  /// Call this only while the level has a process.
  [[nodiscard]] Tty& tty() const { return driver_.process()->tty(); }

  /// The level that gets the next command.
  [[nodiscard]] Level& innermost() { return state_ == State::hosting ? inner_->innermost() : *this; }
  /// The innermost command that runs, be it only one that has led to an idle shell.
  [[nodiscard]] std::shared_ptr<Command> innermost_command() const;
  /// The level in which the shell lives: this one, or under `via` the one that the launcher has led to, even
  /// once that has ended. Null until the launcher has led there.
  [[nodiscard]] Level* base();
  /// The base level's saved state. Until there is a base level, the state that it is to get.
  [[nodiscard]] std::shared_ptr<const SavedState> saved_state();

 private:
  static constexpr int hung_up_code = 129;

  void handle_events();
  void handle(const event::Started& started);
  void handle(const event::Submitted& submitted);
  void handle(const event::Began& began);
  void handle(const event::Printed& printed);
  void handle(const event::Piped& piped);
  void handle(const event::Finished& finished);
  void handle(const event::Refused& refused);
  void handle(const event::Noted& noted);
  void handle(const event::Exited& exited);

  void start(CommandOrder order, std::optional<Duration> timeout, Duration hook_timeout);
  /// A command has begun, and it is a caller's text and not the file helper.
  [[nodiscard]] bool runs_callers_command() const { return command_ && command_->begun && !file_work_; }
  [[nodiscard]] bool asks_again() const;
  [[nodiscard]] bool has_jobs();
  [[nodiscard]] Time deadline() const;
  void time_out();
  [[nodiscard]] MemoryLimit::Work work() const;
  Time limit_memory(Time now);
  void note_oom_kill(int exit_code);
  void watch_jobs();
  void finish(CommandStatus status, int exit_code);
  void finish_all(CommandStatus status, int exit_code);
  void mark_ended(int exit_code);
  void fail(Error error);
  void exit(int exit_code);
  void end(int exit_code, const std::function<void()>& done, std::optional<Duration> time_to_exit = {});

  // In level_nesting.cpp.
  /// The inner shell has exited, but holds the connection for its jobs.
  [[nodiscard]] bool lingers() const { return far_ && far_->link().state() == FarLink::State::lingering; }
  [[nodiscard]] bool linked() const {
    return state_ == State::probing || state_ == State::hosting || lingers();
  }
  Time seek_prompt(Time now);
  Time advance_inner(Time now);
  void tend_inner();
  void host();
  void give_up(Error error);
  void fail_entry(Error error);
  void fail_entry_by_exit(int exit_code);
  int unwind(int exit_code);
  int part_with_inner(int exit_code);
  [[nodiscard]] std::optional<Duration> inner_time_to_exit();
  void hang_up_inner(int exit_code);
  void drop_inner();

  Commons& commons_;
  std::size_t depth_;
  ShellDriver driver_;
  State state_ = State::starting;
  std::shared_ptr<Command> command_;
  std::optional<FileWork> file_work_;
  std::optional<Duration> timeout_;
  std::optional<int> exit_code_;
  std::optional<Error> failure_;
  JobWatch jobs_;
  /// Tells whether the kernel has killed a process of the latest command.
  OomWatch oom_;
  std::optional<MemoryLimit> memory_limit_;

  PromptSearch search_;
  /// Set from when the probe is typed.
  std::unique_ptr<FarMachine> far_;
  /// Set from when the far side has loaded our script.
  std::unique_ptr<Level> inner_;
  /// The shell whose state the base level is to get, once the launcher has led there.
  CopySource copy_source_;
};

}  // namespace shell_registry
