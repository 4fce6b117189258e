#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/dialects/state_format.hpp"

namespace shell_registry {

/// How to drive one kind of shell. Each has a script that defines what these lines call, and that prints
/// marks on the terminal:
///
///   O;VERSION                         the shell is too old, and exits
///   S;PATH                            the start-up files have loaded
///   B;STEP                            a step begins
///   C;STEP;NUMBER;FLAGS;PWD           it has reached a checkpoint. See state_checkpoints.hpp
///   F;STEP;LINE;FILE                  `set -e` ends it there. FILE is empty for the step's own text
///   A                                 it is being abandoned: the line break that follows is the shell's
///   R;STEP;LOST                       the shell restarts, and loses job numbers (`j`) or functions (`f`)
///   U                                 an error in a start-up file ends the shell. See `Start::interactive`
///   X;STEP;STATUS;PWD                 the step has run `exit`. One that is never far may leave STATUS empty
///   E;STEP;STATUS;OPTIONS;FLAGS;PWD   it has ended. May be repeated. OPTIONS comes back in `command_file`
///
/// FLAGS has `h` if there are prompt hooks, and `t` if the step has set an EXIT trap; then also `c` if an
/// error has cut the step short.
class Dialect {
 public:
  /// The environment variable in which a new shell finds its script.
  static constexpr std::string_view script_variable = "__sr_script";

  struct Start {
    std::string nonce;
    std::string terminal;
    bool load_rc = true;
    /// The previous attempt has printed the mark U. So the start-up files are to be loaded by an interactive
    /// shell, which skips only the statement that fails.
    bool interactive = false;
  };
  struct Run {
    int step = 0;
    std::string terminal;
    /// Holds `file_for(text)`, if a file was written.
    std::optional<std::string> file;
    std::string_view text;
    /// What `$?` is at its start.
    int status = 0;
    /// It is the server's own, and gets neither input nor a place for output.
    bool internal = false;
    /// It is a command that changes nothing in the shell, so there is nothing to repair afterwards.
    bool leaves_shell_unchanged = false;
    /// If set, it writes there, and has neither input nor job control.
    std::optional<std::string> pipe;
    /// Where to save the state, should the shell exit. Only for a step that may change the state.
    std::optional<std::string> state_file;
    /// The previous step was sent signals, which the shell may not have acted on yet.
    bool after_stop = false;
  };

  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Names that its executable goes by.
  [[nodiscard]] virtual std::vector<std::string_view> programs() const { return {name()}; }
  /// Whether it takes what a caller who expects bash would write, and so may be the default.
  [[nodiscard]] virtual bool resembles_bash() const { return false; }
  /// The programs that can take its place if it is too old, and nobody has chosen it.
  [[nodiscard]] virtual std::vector<std::string> stand_ins() const { return {}; }
  /// Another dialect in which the same `program` can be driven if it is too old. Null if there is none.
  [[nodiscard]] virtual const Dialect* when_too_old(const std::filesystem::path& /*program*/) const {
    return nullptr;
  }
  /// The version before which it prints the mark O. Empty if it never does.
  [[nodiscard]] virtual std::string_view oldest_version() const { return {}; }
  [[nodiscard]] virtual std::vector<std::string> arguments(const std::filesystem::path& program) const = 0;
  /// Arguments that say whether to load the start-up files, for a shell that loads them itself. They go
  /// before the others.
  [[nodiscard]] virtual std::vector<std::string> startup_arguments(bool /*load_rc*/) const { return {}; }
  [[nodiscard]] virtual std::string_view script() const = 0;
  /// What stands between the folders of PATH.
  [[nodiscard]] virtual char path_separator() const { return ':'; }
  /// Its stdin can't be the control channel, so it is the terminal, and its script finds the channel at
  /// descriptor 3.
  [[nodiscard]] virtual bool needs_terminal_input() const { return false; }
  /// Its script abandons a step on SIGURG. Otherwise the shell needs Ctrl-C's signal.
  [[nodiscard]] virtual bool heeds_alerts() const { return true; }
  /// What to type on a raw terminal to stop a command, for a shell that reads on after a signal.
  [[nodiscard]] virtual std::string_view interrupt_keys() const { return {}; }
  /// What it says when `noclobber` refuses a redirection. Empty unless that is among an end mark's `options`.
  [[nodiscard]] virtual std::string_view noclobber_message(std::string_view /*options*/) const { return {}; }
  /// Whether it prints its commands under these options.
  [[nodiscard]] virtual bool traces(std::string_view /*options*/) const { return false; }
  [[nodiscard]] static bool may_set_exit_trap(std::string_view command) {
    return command.find("trap") != std::string_view::npos;
  }

  // Lines for the control channel.
  [[nodiscard]] virtual std::string start(const Start& start) const = 0;
  [[nodiscard]] virtual std::string run(const Run& run) const = 0;
  /// Repairs the script and ends the step, whatever state the shell is in. Harmless if the step has ended.
  [[nodiscard]] virtual std::string recover(int step) const = 0;
  /// Makes the shell exit, and so run its EXIT trap.
  [[nodiscard]] virtual std::string leave() const { return {}; }

  // The text of steps.
  /// Whether the step's text should come in a file. False if it is quicker, or only possible, on the control
  /// channel.
  [[nodiscard]] virtual bool needs_file(const Run& /*run*/) const { return true; }
  /// What a file must hold to run `text`.
  [[nodiscard]] virtual std::string file_for(std::string_view text) const { return std::string(text); }
  /// For a command that runs without job control: gives its `&` jobs process groups of their own all the
  /// same. In the shell's group they would get the Ctrl-C of a later command, and a hang-up when the shell
  /// exits.
  [[nodiscard]] virtual std::string shield_jobs(std::string_view command) const {
    return std::string(command);
  }
  /// `options` were switched off at the end of the previous command, and are due to be switched on again.
  [[nodiscard]] virtual std::string command_file(std::string_view command,
                                                 std::string_view /*options*/) const {
    return std::string(command);
  }
  [[nodiscard]] virtual std::string set_variable(std::string_view name, std::string_view value) const = 0;
  /// Prints nothing, and fails if it can't.
  [[nodiscard]] virtual std::string change_directory(std::string_view path) const = 0;
  /// Runs a program to its end. The first word is its path.
  [[nodiscard]] virtual std::string run_program(std::span<const std::string> words) const = 0;
  /// Makes the shell take what a caller who expects bash would write.
  [[nodiscard]] virtual std::string take_bash_habits() const { return {}; }
  /// For a shell whose end marks can have the flag `h`.
  [[nodiscard]] virtual std::string run_hooks() const { return {}; }
  [[nodiscard]] virtual std::string drop_hooks() const { return {}; }
  /// For a shell whose end marks can have the flag `t`: runs and removes the EXIT trap. An `exit` in it ends
  /// only the step.
  [[nodiscard]] virtual std::string run_exit_trap() const { return {}; }

  [[nodiscard]] virtual const StateFormat& state() const = 0;

 protected:
  ~Dialect() = default;
};

using Dialects = std::span<const Dialect* const>;

Dialects posix_dialects();
/// The best default comes first.
Dialects windows_dialects();

/// By the name of a program's file, which may end in a version: bash5, zsh-5.9, pwsh-preview. Null if
/// unknown.
const Dialect* dialect_named(std::string_view file, Dialects dialects = posix_dialects());

}  // namespace shell_registry
