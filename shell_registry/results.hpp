#pragma once

// What the registry answers. These are facts; putting them into words is the caller's job.
// Apart from output, strings are raw bytes: a directory's name need not be UTF-8.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/findings.hpp"
#include "shell_registry/output/excerpt.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

enum class ShellStatus { idle, busy, waiting_for_input, crashed };
enum class CommandStatus { completed, running, waiting_for_input, timed_out, interrupted, crashed };

namespace notice {

/// The current shell was taken or gone, so the command ran in another. `finding::StateCopied` says with what.
struct SwitchedShell {
  enum class Cause { taken, exited, cleaned_up, closed };
  std::string from;
  Cause cause = Cause::taken;
};
/// The start-up files kept the shell from starting, so it runs without them.
struct StartedWithoutRc {};
/// An `&` job printed something after this earlier command had ended.
struct JobOutput {
  int command_id;
};
/// These processes ("name (pid N)") could not be signalled, so the command still runs.
struct Unstoppable {
  std::vector<std::string> processes;
};
/// The shell itself ignored every signal but KILL, so stopping the command ended it.
struct ShellKilled {};
/// The program watches the terminal but is not blocked on it: it may be working as well.
struct MayBeWorking {};
/// This much input has not been read yet. It stays queued while the command runs.
struct InputPending {
  std::size_t bytes;
};
/// The command ended without reading this much of its input, which was discarded.
struct InputDiscarded {
  std::size_t bytes;
};
/// The call reached `Config::max_wait`; the command's own timeout, if any, still stands.
struct WaitLimit {};
/// The command outlived its timeout and was left running.
struct LeftRunning {
  Duration timeout;
};
/// The command outlived its timeout and was stopped.
struct TimedOut {
  Duration timeout;
};
/// The spool limit pushed out the output of this many older commands.
struct OlderOutputDropped {
  std::size_t commands;
};
/// The shell has been cleaned up; only its output and its state remain.
struct ShellCleanedUp {};
/// An interrupt found no command running.
struct NothingToInterrupt {};

}  // namespace notice

using Notice =
    std::variant<notice::SwitchedShell, notice::StartedWithoutRc, notice::JobOutput, notice::Unstoppable,
                 notice::ShellKilled, notice::MayBeWorking, notice::InputPending, notice::InputDiscarded,
                 notice::WaitLimit, notice::LeftRunning, notice::TimedOut, notice::OlderOutputDropped,
                 notice::ShellCleanedUp, notice::NothingToInterrupt>;

struct ShellInfo {
  std::string id;
  std::string name;
  std::string type;
  ShellStatus status = ShellStatus::idle;
  std::string directory;
  int pid = 0;
  Duration idle{};
  std::optional<std::string> command;
  Size size;
  /// These two only in the answer to `Registry::open`.
  std::vector<Notice> notices;
  std::vector<Finding> findings;
  /// Of its last command, if that has completed or crashed.
  std::optional<int> exit_code;
  /// As in CommandResult.
  std::optional<std::string> inside;
  /// These two while the launcher of `OpenRequest::via` asks something.
  std::optional<std::string> prompt;
  bool secret = false;
};

struct CommandResult {
  std::string shell_id;
  std::string shell_type;
  /// From 1; 0 when the shell has run nothing yet.
  int command_id = 0;
  CommandStatus status = CommandStatus::completed;
  ShellStatus shell_status = ShellStatus::idle;
  std::optional<int> exit_code;
  std::string directory;
  std::optional<std::string> directory_before;
  Duration duration{};
  Excerpt output;
  std::optional<std::string> prompt;
  bool secret = false;
  std::optional<std::string> screen;
  std::optional<bool> matched;
  std::vector<Notice> notices;
  std::vector<Finding> findings;
  /// The command has waited for input before now, as a REPL or a nested shell does.
  bool has_asked = false;
  /// user@host, if the shell's commands now run in an inner or far shell. The type and directory are that
  /// one's.
  std::optional<std::string> inside;
  /// The prompt looks like a shell's.
  bool at_shell_prompt = false;
};

/// A command has ended or waits for input, and no result has reported that yet.
struct Announcement {
  std::string shell_id;
  int command_id = 0;
  CommandStatus status = CommandStatus::completed;
  std::optional<int> exit_code;
};

}  // namespace shell_registry
