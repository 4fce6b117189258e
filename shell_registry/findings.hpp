#pragma once

// Further facts about a result. Later releases add kinds of Finding, so a visitor needs a catch-all. `Notice`
// never grows, since programs may visit all its kinds.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "shell_registry/config.hpp"

namespace shell_registry {
namespace finding {

/// A prompt or directory hook hung before the command, and was stopped. A prompt hook is then dropped.
struct HookStopped {};
/// The command set an EXIT trap, which stays until the shell ends.
struct ExitTrapLeft {};
/// `set -e` ended the command.
struct FailedAt {
  int line;
  /// Empty if the line is in the command's own text.
  std::string file;
};
/// The shell's `noclobber` option refused a redirection.
struct OverwriteRefused {};
/// These processes ("name (pid N)") are suspended, as when one touches the terminal from the background.
struct Suspended {
  std::vector<std::string> processes;
};
/// A process substitution or a far job still holds the command's output, so there may be more output to read.
struct OutputPending {};
/// Rendering dropped text that a lone carriage return ended, and that may be data.
struct RecordsOverwritten {};

/// The shell was given the state of the shell `from`. Jobs and open descriptors never come along.
struct StateCopied {
  enum class Extent {
    /// The directory, variables, functions, aliases, options and umask.
    all,
    /// The directory and the exported variables: this kind of shell can't tell more.
    exports,
    /// No state could be saved.
    directory,
  };

  std::string from;
  Extent extent = Extent::all;
  /// The changes of its last command could not be saved, so this is an earlier state.
  bool outdated = false;
  /// The names of variables and functions that could not be restored.
  std::vector<std::string> missing;
};

/// What a command that has timed out, or still runs, was doing.
struct Liveness {
  /// `unknown`: it does not print, and runs where its work can't be seen.
  enum class Doing { printing, computing, nothing, unknown };
  Doing doing;
  /// With the last two: since it last printed or used a processor.
  Duration quiet_for{};
};
/// The line that `wait_for` matched was printed this long before the call.
struct MatchedEarlier {
  Duration ago;
};
/// `paste` was asked for, but the program has not asked for bracketed pastes, so the text was typed.
struct NotPasted {};
/// A tab was typed into a program that takes bracketed pastes, and that may have taken it for a key.
struct TabTyped {};
/// The shell at `place` (user@host), in which commands ran `inside`, has ended or can no longer be reached.
struct InnerShellEnded {
  std::string place;
};

}  // namespace finding

using Finding =
    std::variant<finding::HookStopped, finding::ExitTrapLeft, finding::FailedAt, finding::OverwriteRefused,
                 finding::Suspended, finding::OutputPending, finding::RecordsOverwritten,
                 finding::StateCopied, finding::Liveness, finding::MatchedEarlier, finding::NotPasted,
                 finding::TabTyped, finding::InnerShellEnded>;

}  // namespace shell_registry
