#pragma once

// Why a call could not be carried out. Every one of these means that nothing ran. Later releases add kinds,
// so a visitor needs a catch-all.

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <variant>
#include <vector>

#include "shell_registry/results.hpp"

namespace shell_registry {
namespace error {

/// The request is wrong in itself, whatever state the shells are in.
struct BadRequest {
  /// The longest NAME=value. Linux starts no program that has a longer one in its environment.
  static constexpr std::size_t max_variable_bytes = (128 << 10) - 1;
  enum class Fault {
    nul_in_command,
    nul_in_launcher,
    nul_in_variable,
    malformed_variable,
    long_variable,
    terminal_size,
    /// `inside` is true, but the request names no shell, and the client has used no far shell.
    inside_without_shell,
    /// The input holds the sequence that ends a paste.
    unpastable_input,
    /// The request's `via` differs from `Config::via`.
    other_launcher,
    program_with_launcher,
  };
  Fault fault;
  /// The variable's name, if it is about one.
  std::string variable;
};
struct BadName {
  static constexpr std::size_t max_bytes = 200;
  enum class Cause { too_long, like_an_id, taken };
  std::string name;
  Cause cause;
  /// The shell that already has the name, if the cause is `taken`.
  std::string shell_id;
};
struct BadDirectory {
  /// `not_entered`: the shell tried, and failed.
  enum class Cause { system, nul_byte, no_home, not_entered };
  std::string path;
  Cause cause;
  std::error_code system_error;
};
/// If a sandbox let shells write in `folder`, they could get out of it.
struct UnsafeFolder {
  enum class Cause {
    system,
    no_folder,
    holds_temporary,
    holds_guarded,
    unreadable,
    credentials,
    replaceable
  };
  std::filesystem::path folder;
  Cause cause;
  /// The folder that `folder` must not hold, or the writable folder in which a link on the way to `folder`
  /// could be replaced.
  std::filesystem::path other;
  /// Where `folder` leads now, if the cause is `replaceable`.
  std::filesystem::path target;
  std::error_code system_error;
};
struct OverLimit {
  enum class What { calls, queued_input_bytes, nesting, search_seconds };
  What what;
  std::size_t limit;
};

struct UnknownShell {
  std::string asked;
  std::vector<ShellInfo> available;
  /// Its last directory, if it was cleaned up.
  std::optional<std::string> cleaned_up_in;
  /// The shell was cleaned up, and had been opened with `via`.
  bool far = false;
};
struct TooManyShells {
  std::vector<ShellInfo> open;
};
struct Busy {
  /// Where the shell's commands run, and so how another shell could be had there.
  enum class Place {
    here,
    /// A copy is opened through the same launcher.
    via,
    /// One of its commands has led to another shell, or seems to. A copy would not be there.
    inside,
  };
  ShellInfo shell;
  Place place = Place::here;
};
/// The shell was opened under another `ClientSandbox::policy` than the call has, or no longer keeps it.
struct OtherPolicy {
  std::string shell_id;
};
struct Crashed {
  std::string shell_id;
  int exit_code;
  /// The shell had been opened with `via`.
  bool far = false;
};
/// The system refused a terminal, a process or a file for a new shell.
struct NotStarted {
  std::string system_error;
};
struct NoIntegration {
  enum class Cause { not_found, unsupported, no_answer, exited, too_old, system };
  std::string program;
  Cause cause;
  /// The exit code, the version or the system's error.
  std::string detail;
  /// The oldest release that would do, such as "bash 4.4", if its age may be the cause.
  std::string needed;
};
struct CannotCopy {
  std::string from;
  /// The only type of shell that can take its state. Nothing if the obstacle is another machine.
  std::optional<std::string> type;
};

/// Input was sent to a shell in which no command runs, or none `inside` the one that does.
struct NotRunning {
  std::string shell_id;
  bool inside = false;
};
/// The running command is not waiting for input.
struct NotAsking {
  std::string shell_id;
};
/// `oldest` to `latest` are still kept; both are 0 if the shell has run nothing.
struct UnknownCommand {
  int asked;
  int oldest;
  int latest;
};
struct NothingToRead {};
/// The pipe for a command without a terminal could not be made.
struct NoPipe {};
/// The shell dropped the command unread, each time that it was sent.
struct CommandLost {};

/// The command does not say where it is to run, and the latest result came from another machine.
struct PlaceInDoubt {
  /// Its `inside` is empty if only a launcher's prompt has been seen, and its `id` if it was lost with an
  /// earlier registry.
  ShellInfo shell;
};
/// A command was meant for `inside`, but none runs that could lead to a shell.
struct NothingInside {
  std::string shell_id;
};
/// The running command, or a launcher, has led to no shell that takes commands.
struct NotEntered {
  enum class Cause {
    // With these causes, no probe was typed.
    no_terminal,
    hidden_input,
    full_screen,
    busy,
    launcher_silent,
    launcher_ended,
    command_ended,
    // With these, a probe was typed.
    no_answer,
    unsuitable,
    not_set_up,
  };
  Cause cause;
  /// How long it was waited for, if the cause is `launcher_silent` or `no_answer`.
  Duration waited{};
  int exit_code = 0;
  /// The terminal's text, if the launcher was silent, or it or the command has ended.
  std::string screen;
};
/// The shell at `place` (user@host) ended before it had been given the command.
struct InnerShellGone {
  std::string place;
};
/// The call was made before its caller could know that the inner shell had ended.
struct BackOutside {
  std::string shell_id;
  /// The user@host at which the shell's commands run now. Nothing if that is this machine.
  std::optional<std::string> place;
};

}  // namespace error

using Error =
    std::variant<error::BadRequest, error::BadName, error::BadDirectory, error::UnsafeFolder,
                 error::OverLimit, error::UnknownShell, error::TooManyShells, error::Busy, error::OtherPolicy,
                 error::Crashed, error::NotStarted, error::NoIntegration, error::CannotCopy,
                 error::NotRunning, error::NotAsking, error::UnknownCommand, error::NothingToRead,
                 error::NoPipe, error::CommandLost, error::PlaceInDoubt, error::NothingInside,
                 error::NotEntered, error::InnerShellGone, error::BackOutside, file::Fault>;

template <class T>
using Outcome = std::variant<T, Error>;

}  // namespace shell_registry
