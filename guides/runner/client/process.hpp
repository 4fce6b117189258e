#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "base/posix/descriptor.hpp"
#include "guides/runner/client/wait.hpp"

namespace guide {

using Environment = std::map<std::string, std::string>;

struct User {
  uid_t uid;
  gid_t gid;
};

struct Launch {
  /// A bare name is looked up in this process's PATH.
  std::vector<std::string> command;
  /// If this is empty, the program starts in the current directory.
  std::filesystem::path directory;
  /// The program's whole environment. Nothing is inherited.
  Environment environment;
  std::optional<User> user;
  /// Runs in the child, before the change of user. It may make only async-signal-safe calls.
  std::function<void()> before_exec;
};

/// The other side closed a pipe that was still needed.
struct Disconnected : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A child in a Unix session of its own, with pipes for stdin and stdout, and its stderr kept. Its stdout is
/// read only during a call that waits, and not by a thread. Several threads may each use a Process of their
/// own.
class Process {
 public:
  /// Unread output past this is an error.
  static constexpr size_t max_unread_bytes = size_t{512} << 20;

  /// Throws std::system_error if the program can't be started.
  explicit Process(const Launch& launch);
  ~Process() { stop(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Reads stdout while stdin is full, so that neither side blocks the other. Throws Timeout or Disconnected.
  void write(std::string_view bytes, Deadline deadline = Seconds(60));
  /// The next line without its newline, valid until the next call. Nothing at the deadline or the end.
  [[nodiscard]] std::optional<std::string_view> read_line(Deadline deadline = Seconds(60));
  /// All that is unread, up to the end of stdout. Throws Timeout.
  [[nodiscard]] std::string read_to_end(Deadline deadline = Seconds(60));
  [[nodiscard]] bool output_ended() const { return !output_; }
  /// All that it has written to stderr.
  [[nodiscard]] std::string errors() const { return errors_.contents().value_or(""); }

  void close_input() { input_.close(); }
  void close_output() { output_.close(); }
  /// Both do nothing once the exit has been seen, when the id may be someone else's.
  void signal(int number) const;
  void signal_group(int number) const;

  [[nodiscard]] pid_t pid() const { return pid_; }
  /// The exit code, or 128 + N after signal N. Nothing while it runs.
  [[nodiscard]] std::optional<int> status();
  /// Waits for the exit; what is written meanwhile stays readable. Throws Timeout.
  int wait(Deadline deadline = Seconds(20));
  /// Ends it by EOF and SIGTERM, then by SIGKILL, and returns its status.
  int stop() noexcept;

 private:
  /// Waits for output, or if `writing` for room in stdin, and keeps what has come.
  void exchange(int timeout_ms, bool writing = false);

  pid_t pid_ = -1;
  std::optional<int> status_;
  base::Descriptor input_, output_, errors_;
  std::string unread_;
  size_t consumed_ = 0;
};

struct Finished {
  int status;
  std::string output, errors;
};

/// Runs a program to its end. Throws Timeout.
Finished run_program(const Launch& launch, std::string_view input = {}, Deadline deadline = Seconds(60));

}  // namespace guide
