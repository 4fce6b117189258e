#pragma once

// Further facts about a result. Later releases add kinds, so a visitor needs a catch-all.

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "shell_registry/config.hpp"

namespace shell_registry {
namespace note {

// About the shell.
/// The current shell was taken or gone, so the command ran in another. `StateCopied` says with what.
struct SwitchedShell {
  enum class Cause { taken, exited, cleaned_up, closed, other_policy };
  std::string from;
  Cause cause = Cause::taken;
};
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

  /// How much the copy has of what the latest command of `from` has changed. `unsaved`: the latest save of
  /// `from` has failed, so the copy may lack the changes of earlier commands too.
  enum class Age { current, earlier_in_command, before_command, unsaved };

  std::string from;
  Extent extent = Extent::all;
  Age age = Age::current;
  /// The names of variables and functions that could not be restored.
  std::vector<std::string> missing;
  /// The kinds of things that commands had set up there and that no copy gets, such as "traps".
  std::vector<std::string> left_behind;
};
/// The start-up files kept the shell from starting, so it runs without them.
struct StartedWithoutRc {};
/// The user's $SHELL is a bash that is too old, as Apple's is. The kind of shell that has taken its place
/// loads other start-up files.
struct LoginShellTooOld {
  std::string program;
  std::string replacement;
};
/// A prompt or directory hook hung before the command, and was stopped. A prompt hook is then dropped.
struct HookStopped {};
/// The shell has been cleaned up; only its output and its state remain.
struct ShellCleanedUp {};
/// The shell has ended because its command said `exit`, and not by a fault.
struct ShellExited {};
/// The shell has ended, but its jobs run on until it is closed.
struct JobsRunOn {};
/// The shell at `place` (user@host), in which commands ran `inside`, has ended or can no longer be reached.
struct InnerShellEnded {
  std::string place;
  /// Its launcher runs on for as long as it has jobs.
  bool has_jobs = false;
};

// About how the command ran.
/// The command set an EXIT trap, which stays until the shell ends.
struct ExitTrapLeft {};
/// The command has ended, but these jobs of its own ("name (pid N)") still run.
struct JobsLeft {
  std::vector<std::string> jobs;
};
/// A job that the command had left running has ended.
struct JobEnded {
  std::string job;
  /// Unset if the system does not tell.
  std::optional<int> exit_code;
};
/// `set -e` ended the command.
struct FailedAt {
  int line;
  /// Empty if the line is in the command's own text.
  std::string file;
};
/// An error would have ended the shell, so its process has started anew with the same state. The fields say
/// what it has lost.
struct Restarted {
  bool lost_job_numbers = false;
  bool lost_functions = false;
};
/// The shell's `noclobber` option refused a redirection.
struct OverwriteRefused {};
/// These processes ("name (pid N)") are suspended, as when one touches the terminal from the background.
struct Suspended {
  std::vector<std::string> processes;
};
/// What a command that has timed out, or still runs, was doing.
struct Liveness {
  /// `unknown`: it does not print, and runs where its work can't be seen.
  /// `spinning`: it prints, but only to turn a spinner.
  enum class Doing { printing, computing, nothing, unknown, spinning };
  Doing doing;
  /// For `nothing`, `unknown` and `spinning`: the time since the command last printed more than a spinner, or
  /// was seen to compute without one.
  Duration quiet_for{};
};

// About time and stopping.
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
/// The command still runs, because these processes ("name (pid N)") could not be signalled. If it is `far`,
/// no key has stopped it, and `names` has its place (user@host).
struct Unstoppable {
  std::vector<std::string> names;
  bool far = false;
};
/// The shell itself ignored every signal but KILL, so stopping the command ended it.
struct ShellKilled {};
/// The command, or a `job` that it left, passed `Config::max_memory_bytes` and was stopped.
struct OverMemoryLimit {
  std::uint64_t limit_bytes;
  /// "name (pid N)" of the process that held the most.
  std::string largest;
  bool job = false;
};
/// Memory ran out while the command ran, and the kernel killed a process: very likely one of the command's.
struct OutOfMemory {};
/// An interrupt found no command running.
struct NothingToInterrupt {};
/// The command was stopped with `Registry::stop_for_person`.
struct StoppedByPerson {};

// About the sandbox.
/// The proxy did not connect a command to `host` (host:port).
struct HostRefused {
  /// `no_network`: no host at all is allowed. `failed`: this one is, but could not be reached.
  enum class Cause { no_network, not_listed, private_address, failed };
  std::string host;
  Cause cause = Cause::not_listed;
  /// The private address, or why the connection has failed.
  std::string detail;
};
/// `Call::ask` was given a question about `host`.
struct HostAsked {
  std::string host;
};
/// One of `Isolation::published_ports` could not be opened. It is tried again before each command.
struct PortNotPublished {
  int port;
  std::string reason;
};
/// The server can't check what programs connect to on this system, so they get no Unix sockets at all.
struct NoUnixSockets {};
/// A protected file appeared or was changed while a command ran.
struct MovedAside {
  std::string path;
  /// Its name now. Empty if it could not be moved.
  std::string new_name;
};
/// The command changed or removed a protected file in a checkout, so that has its earlier content again.
struct PutBack {
  std::string path;
};
/// There are now too many folders to search for this one of `Isolation::unreadable`.
struct SearchCutShort {
  std::string pattern;
};

// About input.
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
/// `paste` was asked for, but the program has not asked for bracketed pastes, so the text was typed.
struct NotPasted {};
/// A tab was typed into a program that takes bracketed pastes, and that may have taken it for a key.
struct TabTyped {};

// About output.
/// An `&` job printed something after this earlier command had ended.
struct JobOutput {
  int command_id;
};
/// A process substitution or a far job still holds the command's output, so there may be more output to read.
struct OutputPending {};
/// Rendering dropped text that a lone carriage return ended, and that may be data.
struct RecordsOverwritten {};
/// The spool limit pushed out the output of this many older commands.
struct OlderOutputDropped {
  std::size_t commands;
};
/// The line that `wait_for` matched was printed this long before the call.
struct MatchedEarlier {
  Duration ago;
};

}  // namespace note

using Note = std::variant<
    note::SwitchedShell, note::StateCopied, note::StartedWithoutRc, note::HookStopped, note::ShellCleanedUp,
    note::ShellExited, note::JobsRunOn, note::InnerShellEnded, note::ExitTrapLeft, note::JobsLeft,
    note::JobEnded, note::FailedAt, note::Restarted, note::OverwriteRefused, note::Suspended, note::Liveness,
    note::WaitLimit, note::LeftRunning, note::TimedOut, note::Unstoppable, note::ShellKilled,
    note::NothingToInterrupt, note::StoppedByPerson, note::MayBeWorking, note::InputPending,
    note::InputDiscarded, note::NotPasted, note::TabTyped, note::JobOutput, note::OutputPending,
    note::RecordsOverwritten, note::OlderOutputDropped, note::MatchedEarlier, note::OverMemoryLimit,
    note::OutOfMemory, note::HostRefused, note::HostAsked, note::PortNotPublished, note::NoUnixSockets,
    note::MovedAside, note::PutBack, note::SearchCutShort, note::LoginShellTooOld>;

/// The first of that kind, or null.
template <class Kind>
const Kind* find_note(const std::vector<Note>& notes) {
  for (const Note& each : notes) {
    if (const auto* found = std::get_if<Kind>(&each)) return found;
  }
  return nullptr;
}

}  // namespace shell_registry
