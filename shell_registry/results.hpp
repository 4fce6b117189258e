#pragma once

// What the registry answers. These are facts; putting them into words is the caller's job.
// Apart from output, strings are raw bytes: a directory's name need not be UTF-8.

#include <optional>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/files.hpp"
#include "shell_registry/notes.hpp"
#include "shell_registry/output/excerpt.hpp"
#include "shell_registry/terminal/highlight.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

enum class ShellStatus { idle, busy, waiting_for_input, crashed };
enum class CommandStatus { completed, running, waiting_for_input, timed_out, interrupted, crashed };

struct ShellInfo {
  std::string id;
  std::string name;
  std::string type;
  ShellStatus status = ShellStatus::idle;
  std::string directory;
  /// As in CommandResult.
  std::optional<std::string> inside;
  int pid = 0;
  Size size;
  Duration idle{};
  std::optional<std::string> command;
  /// The id of the command that keys would reach or a stop would end; 0 if there is none.
  int command_id = 0;
  /// What that command reads now is a password.
  bool hides_input = false;
  /// The start of its last command, while none runs.
  std::optional<std::string> last_command;
  /// The exit code of its last command, if that has completed or crashed.
  std::optional<int> exit_code;
  /// `prompt` and `secret` are set only while the launcher of `OpenRequest::via` asks something, such as a
  /// password.
  std::optional<std::string> prompt;
  bool secret = false;
  /// It was opened with `OpenRequest::sandboxed` false, and is outside the client's sandbox.
  bool unsandboxed = false;
  /// Only in the answer to `Registry::open`.
  std::vector<Note> notes;
};

struct CommandResult {
  std::string shell_id;
  std::string shell_type;
  ShellStatus shell_status = ShellStatus::idle;
  std::string directory;
  std::optional<std::string> directory_before;
  /// user@host, if the shell's commands now run in an inner or far shell. The type and directory are that
  /// one's.
  std::optional<std::string> inside;
  /// The shell is in a `ClientSandbox`.
  bool in_client_sandbox = false;

  /// From 1; 0 when the shell has run nothing yet.
  int command_id = 0;
  CommandStatus status = CommandStatus::completed;
  std::optional<int> exit_code;
  Duration duration{};
  Excerpt output;
  std::optional<bool> matched;
  std::optional<std::string> screen;
  std::vector<Highlight> highlights;

  std::optional<std::string> prompt;
  bool secret = false;
  /// The prompt looks like a shell's.
  bool at_shell_prompt = false;
  /// The command has waited for input before now, as a REPL or a nested shell does.
  bool has_asked = false;
  /// Set if the command does the work of a FileRequest. Its exit code is then 0, or 1 with a fault.
  std::optional<FileResult> file;
  std::vector<Note> notes;
};

/// A command has ended or waits for input, and no result has reported that yet.
struct Announcement {
  std::string shell_id;
  int command_id = 0;
  CommandStatus status = CommandStatus::completed;
  std::optional<int> exit_code;
  /// The news is the end of a job that the command has left. The command's own end has been reported already.
  bool of_job = false;
};

}  // namespace shell_registry
