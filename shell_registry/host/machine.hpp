#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/errors.hpp"
#include "shell_registry/host/control_channel.hpp"
#include "shell_registry/host/output_pipe.hpp"
#include "shell_registry/host/process_tree.hpp"
#include "shell_registry/host/shell_sandbox.hpp"
#include "shell_registry/host/tty.hpp"

namespace shell_registry {

class Dialect;

using Folders = std::vector<std::filesystem::path>;

struct ShellProgram {
  std::string path;
  /// Null if the program is no shell that we know.
  const Dialect* dialect = nullptr;
};

/// The programs that we need there, whatever commands have done to a shell's PATH.
struct SystemTools {
  std::string sh = "/bin/sh";
  std::string path = "/usr/bin:/bin";
  /// A pager that prints its input, and never waits.
  std::string pager = "cat";
  /// If not empty, a program and its first arguments that take the place of sh and files/helper.sh.
  std::vector<std::string> file_helper;
};

struct Launch {
  [[nodiscard]] bool is_confined() const { return writable || client_sandbox; }
  /// The private folder in which the shell can write. A confined one must not reach its command file.
  [[nodiscard]] std::string writable_folder() const { return is_confined() ? shell_id + "/tmp" : shell_id; }

  /// Names the shell's private folder.
  std::string shell_id;
  /// Names the command file. bash starts its messages with that name.
  std::string shell_type;
  std::string program;
  std::vector<std::string> arguments;
  Variables environment;
  std::string directory;
  Size size;
  /// If set, the only folders in which the process and its children may write.
  std::optional<Folders> writable;
  /// What else holds for a process that has `writable`, and the workspace that those folders were found for.
  Sandbox sandbox;
  Folders workspace;
  std::shared_ptr<const ClientSandbox> client_sandbox;
  /// What that sandbox's launcher gets. It is not confined, so it gets no variable that a call has chosen.
  Variables launcher_environment;
  /// Makes the terminal stdin, and the control channel a pipe at descriptor 3.
  bool terminal_input = false;
  /// See `Dialect::heeds_alerts`.
  bool heeds_alerts = true;
  /// See `Config::grace`.
  Duration grace{};
};

/// A running shell, seen from its four sides. Give it to `Machine::end` when it is no longer wanted.
class ShellProcess {
 public:
  virtual ~ShellProcess() = default;

  [[nodiscard]] virtual Tty& tty() = 0;
  [[nodiscard]] virtual OutputPipe& pipe() = 0;
  [[nodiscard]] virtual ControlChannel& control() = 0;
  [[nodiscard]] virtual ProcessTree& tree() = 0;
  /// Null for a shell on another machine.
  [[nodiscard]] virtual ShellSandbox* sandbox() { return nullptr; }
  /// Nothing while the shell runs. 128 + N for signal N.
  [[nodiscard]] virtual std::optional<int> exit_code() const = 0;
  /// False once the client's sandbox has stopped protecting something that it did at first.
  [[nodiscard]] virtual bool is_sandbox_intact() const { return true; }
};

/// The place where shells run. All knowledge of its programs, paths and variables comes from here.
class Machine {
 public:
  virtual ~Machine() = default;

  /// What a program started there would inherit.
  [[nodiscard]] virtual Variables environment() const = 0;
  /// The name under which `known` has that variable, or would have it. Windows ignores the case of names.
  [[nodiscard]] virtual std::string variable_named(const std::string& name,
                                                   const Variables& /*known*/) const {
    return name;
  }
  [[nodiscard]] virtual std::string current_directory() const = 0;
  [[nodiscard]] virtual bool has_locale(const std::string& name) const = 0;
  [[nodiscard]] virtual SystemTools system_tools() const { return {}; }
  /// The first of these that is installed is the default, unless $SHELL resembles bash.
  [[nodiscard]] virtual std::vector<std::string> default_shells() const { return {"bash", "sh"}; }
  /// As a process with that environment and directory would find it: a name in PATH, or a path.
  [[nodiscard]] virtual std::optional<ShellProgram> find_shell(const std::string& name,
                                                               const Variables& environment,
                                                               const std::string& directory) const = 0;
  /// The absolute form of `asked`, which may start with ~ or be relative to `base`, if a shell could enter
  /// it. As with `cd`, ".." undoes the last name, even if that was a link.
  [[nodiscard]] virtual Outcome<std::string> resolve_directory(const std::string& asked,
                                                               const std::string& base) const = 0;
  /// The folders in which a confined shell may write, or why they would let it out of the sandbox.
  [[nodiscard]] virtual Outcome<Folders> writable_folders(const Sandbox& sandbox,
                                                          const Folders& workspace) const = 0;

  /// Throws std::system_error.
  virtual std::unique_ptr<ShellProcess> spawn(const Launch& launch) = 0;
  /// Ends the shell and all that it has started, but for `ProcessTree::lasting_jobs`. First the shell has
  /// `time_to_exit` to end by itself. `done` runs when they are gone.
  virtual void end(std::unique_ptr<ShellProcess> shell, Duration time_to_exit,
                   std::function<void()> done) = 0;
};

}  // namespace shell_registry
