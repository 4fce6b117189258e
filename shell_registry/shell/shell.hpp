#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "shell_registry/host/host.hpp"
#include "shell_registry/requests.hpp"
#include "shell_registry/shell/level.hpp"

namespace shell_registry {

/// A terminal, and the stack of levels that runs on it.
class Shell {
 public:
  enum class State {
    /// It loads its start-up files, or is a spare that no command has taken yet.
    starting,
    /// The observers know of it. Its process may have ended since.
    open,
    /// Its processes are gone. Its output stays readable, and its state can still be copied.
    closed,
    /// It was closed because it had been idle or had crashed, and its output is on disk.
    archived,
  };

  /// Throws std::system_error.
  Shell(Host& host, const StallFreeLoop& loop, const ShellSpec& spec, const Config& config,
        const Observers& observers, TextPool& pool);

  /// Types a caller's input. The innermost level's command must have begun.
  std::optional<Error> send(const InputRequest& request);
  /// Types a person's keys. False if no command runs or the queue is full.
  bool type(std::string_view bytes);
  void close(const std::function<void()>& done);
  void archive();
  void touch() { commons_.last_used = commons_.loop.now(); }

  /// Takes in the output that has woken the loop, or as much of it as a turn has time for. Leftover output is
  /// read only on `scheduled` turns, so that one shell's wake-up does not pay for every shell's backlog.
  void receive(bool scheduled);
  /// Takes in the output that is waiting, whether or not it has woken the loop.
  void catch_up() { receive_up_to(OutputReader::all_output); }
  /// Tells the observers of it, once it has started. Call this before each `advance`, unless it is a spare.
  void introduce();
  /// Does what has become due, and returns when to call it again. `asked`: somebody wants to know whether the
  /// command waits for input, or a job has ended. `crowd`: how many other shells are being looked at for
  /// that, which spaces the looks out.
  Time advance(Time now, bool asked, std::size_t crowd = 0);
  /// Brings the directory, the jobs and the wait for input up to date, when nobody has been following them.
  void refresh();

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] const std::string& id() const { return root_.spec().id; }
  [[nodiscard]] int pid() const { return pid_; }
  [[nodiscard]] Commons& commons() { return commons_; }
  /// The local process. The shell has crashed or failed if this has.
  [[nodiscard]] Level& root() { return root_; }
  /// The level that gets the next command.
  [[nodiscard]] Level& level() { return root_.innermost(); }
  /// The driver of `level()`. Once a `via` shell has ended, it is that of the shell that the launcher had led
  /// to.
  [[nodiscard]] const ShellDriver& location();
  /// Null if it is free. A command that has led to an inner shell runs for as long as that lives.
  [[nodiscard]] std::shared_ptr<Command> running() const { return root_.innermost_command(); }
  /// The command that runs in the innermost level, or else the shell's latest. Null if there has been none.
  [[nodiscard]] std::shared_ptr<Command> latest_command() {
    return level().command() ? level().command() : commons_.history.latest();
  }
  /// An inner shell waits for a command.
  [[nodiscard]] bool idle_inside() { return running() && !level().command(); }
  [[nodiscard]] bool stopping() { return level().driver().stopping(); }
  /// It works on a file, and that is unlikely to take much longer.
  [[nodiscard]] bool is_briefly_busy();

 private:
  /// True if nothing was left to read.
  bool receive_up_to(std::size_t limit);
  Time attend_console(Time now, bool asked, std::size_t crowd);
  void sample(Time now);

  const Observers& observers_;
  Commons commons_;
  Level root_;
  State state_ = State::starting;
  Time sampled_ = commons_.loop.now();
  /// Until this time, look whether the program waits, because a person has just typed. An editor's echo of a
  /// key is held back if a secret could start with it, until the editor is seen to wait again.
  Time person_waits_until_;
  int pid_ = root_.driver().process()->tree().pid();
};

}  // namespace shell_registry
