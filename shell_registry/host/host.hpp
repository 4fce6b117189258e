#pragma once

// Everything the shells need from an operating system. Tests substitute a fake, clock included.

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/host/activity.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace shell_registry {

struct Launch {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  /// NAME=value.
  std::vector<std::string> environment;
  std::filesystem::path directory;
  int cols = 0;
  int rows = 0;
  /// If set, the only folders in which the process and its children may write.
  std::optional<std::vector<std::filesystem::path>> writable;
  /// Makes the terminal stdin, and the control channel a pipe at descriptor 3.
  bool terminal_input = false;
};

struct TerminalModes {
  bool canonical = true;
  bool echo = true;
  char end_of_file = '\4';
};

/// Who was still there when a command's processes were signalled.
struct Survivors {
  std::size_t count = 0;
  /// "name (pid N)" of each that we may not signal.
  std::vector<std::string> beyond_reach;
};

/// A shell process that leads its own session on a pseudo-terminal. It takes orders from a control channel.
class Pty {
 public:
  class Listener {
   public:
    virtual void on_bytes(std::string_view bytes) = 0;
    /// Follows the last of its output. 128 + N for signal N.
    virtual void on_exit(int exit_code) = 0;

   protected:
    ~Listener() = default;
  };
  enum class Force { none, terminate, kill };

  virtual ~Pty() = default;

  [[nodiscard]] virtual int pid() const = 0;
  /// The terminal's device file.
  [[nodiscard]] virtual const std::string& device() const = 0;
  /// `claimed` if that is where the shell is, since it may lead through links; else what the kernel says.
  [[nodiscard]] virtual std::string directory(const std::string& claimed) const = 0;

  /// Queues text for the control channel.
  virtual void control(std::string_view text) = 0;
  /// Types as much as the terminal takes now, and says how much that was.
  virtual std::size_t type(std::string_view bytes) = 0;
  /// Delivers the output that is already waiting.
  virtual void drain() = 0;

  [[nodiscard]] virtual TerminalModes modes() const = 0;
  /// Typed bytes that a program could read now.
  [[nodiscard]] virtual std::size_t unread_input() const = 0;
  /// Discards unread input, and restores the terminal's modes and size.
  virtual void reset() = 0;
  [[nodiscard]] virtual Activity inspect() const = 0;

  /// Processes that start from now on belong to a new command.
  virtual void begin_command() = 0;
  /// Sends Ctrl-C's signal, once to each process group that this command puts in the foreground.
  virtual void interrupt_foreground() = 0;
  /// Sends SIGURG, on which a shell's script abandons the command, and wakes the shell if it is stopped.
  virtual void alert_shell() = 0;
  /// Signals the command's processes: never the shell, nor jobs from earlier commands.
  virtual Survivors signal_command(Force force) = 0;
  virtual void kill_shell() = 0;
  /// What runs now was started by start-up files, and is no job.
  virtual void finish_startup() = 0;
  [[nodiscard]] virtual bool has_jobs() const = 0;

  /// Ends every process in the session, then calls `done`, if set. Use neither this Pty nor its listener
  /// again.
  virtual void end(std::function<void()> done) = 0;
};

class Host {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// Ends the sessions that remain, and removes the private folder.
  virtual ~Host() = default;

  [[nodiscard]] virtual Time now() const = 0;
  /// `wake` runs after every event on a Pty, and at the time given to `wake_at`.
  virtual void on_wake(std::function<void()> wake) = 0;
  virtual void wake_at(Time time) = 0;
  virtual void post(std::function<void()> work) = 0;

  /// Throws std::system_error.
  virtual Pty& spawn(const Launch& launch, Pty::Listener& listener) = 0;
  /// A folder that only this user can enter, made again if it was deleted. Throws std::system_error.
  virtual std::filesystem::path private_folder(const std::string& name) = 0;
  virtual void remove_private_folder(const std::string& name) = 0;
  /// Has a file removed when this process ends, however it does.
  virtual void remove_at_exit(const std::filesystem::path& path) = 0;
};

std::unique_ptr<Host> make_posix_host(boost::asio::io_context& io);

}  // namespace shell_registry
