#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shell_registry {

/// How to drive one kind of shell. Each has a script that defines what these lines call, and that prints
/// marks on the terminal:
///
///   S;PATH                          the start-up files have loaded
///   B;STEP                          a command begins
///   A                               it is being abandoned: the line break that follows is the shell's
///   E;STEP;STATUS;OPTIONS;PWD       it has ended. May be repeated. OPTIONS comes back in `command_file`
class Dialect {
 public:
  /// The environment variable in which a new shell finds its script.
  static constexpr std::string_view script_variable = "__sr_script";

  struct Start {
    std::string nonce;
    std::string terminal;
    bool load_rc = true;
  };
  struct Run {
    int step = 0;
    std::string terminal;
    /// Holds `text`, unless no file could be written.
    std::optional<std::string> file;
    std::string_view text;
    /// The previous step was sent signals, which the shell may not have acted on yet.
    bool after_stop = false;
  };

  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Names that its executable goes by.
  [[nodiscard]] virtual std::vector<std::string_view> programs() const { return {name()}; }
  [[nodiscard]] virtual std::vector<std::string> arguments(const std::filesystem::path& program) const = 0;
  /// Go before the other arguments, for a shell that loads its start-up files itself.
  [[nodiscard]] virtual std::vector<std::string> startup_arguments(bool /*load_rc*/) const { return {}; }
  [[nodiscard]] virtual std::string_view script() const = 0;
  /// Its stdin must be the terminal, so its script finds the control channel at descriptor 3.
  [[nodiscard]] virtual bool needs_terminal_input() const { return false; }
  /// What to type on a raw terminal to stop a command, for a shell that reads on after a signal.
  [[nodiscard]] virtual std::string_view interrupt_keys() const { return {}; }

  // Lines for the control channel.
  [[nodiscard]] virtual std::string start(const Start& start) const = 0;
  [[nodiscard]] virtual std::string run(const Run& run) const = 0;
  /// Repairs the script and ends the step, whatever state the shell is in. Harmless if the step has ended.
  [[nodiscard]] virtual std::string recover(int step) const = 0;

  // Text for a command file.
  /// `options` were switched off at the end of the previous command, and are due to be switched on again.
  [[nodiscard]] virtual std::string command_file(std::string_view command,
                                                 std::string_view /*options*/) const {
    return std::string(command);
  }
  [[nodiscard]] virtual std::string set_variable(std::string_view name, std::string_view value) const = 0;
  /// Prints nothing, and fails if it can't.
  [[nodiscard]] virtual std::string change_directory(std::string_view path) const = 0;

 protected:
  ~Dialect() = default;
};

std::span<const Dialect* const> all_dialects();

/// By the name of a program's file, which may end in a version: bash5, zsh-5.9, pwsh-preview. Null if
/// unknown.
const Dialect* dialect_named(std::string_view file);

}  // namespace shell_registry
