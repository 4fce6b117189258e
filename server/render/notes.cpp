#include "server/render/notes.hpp"

#include <array>

#include <spdlog/fmt/fmt.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/render/exit_codes.hpp"
#include "server/render/files.hpp"
#include "server/render/sandbox_facts.hpp"

namespace server {
namespace {

namespace note = shell_registry::note;
using shell_registry::CommandStatus;
using shell_registry::find_note;

/// The names come from the user's shell, so there may be any number, with any bytes.
std::string name_list(const std::vector<std::string>& names) {
  return base::visible(base::clip(base::join(names), 1000));
}

/// To a tenth of a second, and from ten seconds on to a whole one.
std::string rounded_seconds(shell_registry::Duration duration) {
  using Tenths = std::chrono::duration<std::int64_t, std::deci>;
  if (duration >= std::chrono::seconds(10)) duration = std::chrono::round<std::chrono::seconds>(duration);
  return base::seconds_text(std::chrono::round<Tenths>(duration)) + " s";
}

using server::note_for;

std::string note_for(const note::StartedWithoutRc&) {
  return "The start-up files kept the shell from starting, so it runs without its profile and rc files.";
}
std::string note_for(const note::LoginShellTooOld& n) {
  return fmt::format(
      "The user's shell, {}, is too old to drive, so this is {}. It has not loaded ~/.bash_profile or "
      "~/.bashrc, so what they set up, such as PATH entries, may be missing. Installing a newer bash fixes "
      "that.",
      base::visible(n.program), n.replacement);
}
std::string note_for(const note::JobOutput& n) {
  return fmt::format("A background job printed more output: call read_shell_output with commandId {}.",
                     n.command_id);
}
std::string note_for(const note::Unstoppable& n) {
  if (!n.far) return "Not permitted to stop " + name_list(n.names) + ". The user may have to.";
  return "Could not stop the command at " + name_list(n.names) +
         ": it ignores Ctrl+C and Ctrl+\\, or the connection is silent. Type what makes it quit, or drop the "
         "connection with close_shell.";
}
std::string note_for(const note::ShellKilled&) {
  return "The shell itself would not stop, so it was killed.";
}
std::string note_for(const note::OverMemoryLimit& n) {
  return fmt::format(
      "{} was stopped for using more than {} MiB of memory (--max-memory-mb). Its largest process was {}.",
      n.job ? "Its job" : "The command", n.limit_bytes >> 20U, name_list({n.largest}));
}
std::string note_for(const note::OutOfMemory&) {
  return "The machine or container ran out of memory, and the kernel killed a process, very likely one of "
         "this command's. Run it with less memory, such as with fewer parallel jobs.";
}
std::string note_for(const note::InputPending& n) {
  return "Input not read yet: " + base::counted(n.bytes, "byte") +
         ". It stays queued, so don't send it again.";
}
std::string note_for(const note::InputDiscarded& n) {
  return "The command ended without reading " + base::counted(n.bytes, "byte") +
         " of input, which was discarded.";
}
std::string note_for(const note::WaitLimit&) {
  return "This call waited as long as any may. The command's own timeout is unchanged.";
}
std::string note_for(const note::LeftRunning& n) {
  return "Timed out waiting after " + base::seconds_text(n.timeout) + " s; the command was left running.";
}
std::string note_for(const note::TimedOut& n) {
  return "Stopped after " + base::seconds_text(n.timeout) + " s.";
}
std::string note_for(const note::OlderOutputDropped& n) {
  return "The spool limit dropped the output of " + base::counted(n.commands, "older command") + ".";
}
std::string note_for(const note::ShellCleanedUp&) {
  return "This shell was cleaned up while idle, and runs no more commands. create_shell with from restores "
         "its state.";
}
std::string note_for(const note::NothingToInterrupt&) {
  return "No command was running, so nothing was interrupted.";
}

std::string note_for(const note::StoppedByPerson&) {
  return "The user stopped this command.";
}

std::string note_for(const note::HookStopped&) {
  return "One of the shell's prompt or directory hooks hung, and was stopped. A prompt hook that hangs is "
         "dropped.";
}
std::string note_for(const note::ExitTrapLeft&) {
  return "The command's EXIT trap has not run: it stays until the shell ends, and keeps the shell from idle "
         "cleanup. To run one as a command ends, put the command in ( ).";
}
std::string note_for(const note::JobsRunOn&) {
  return "The shell's jobs run on until close_shell.";
}
std::string note_for(const note::JobsLeft& n) {
  return (n.jobs.size() == 1 ? "It left a job running: " : "It left jobs running: ") + name_list(n.jobs) +
         ".";
}
std::string note_for(const note::JobEnded& n) {
  const std::string ended = "Its job " + name_list({n.job}) + " has ended";
  if (!n.exit_code) return ended + ". The exit code is the command's, not the job's.";
  return ended + " with exit code " + exit_code_text(*n.exit_code, signal_name(*n.exit_code, false)) + ".";
}
std::string note_for(const note::FailedAt& f) {
  return fmt::format("set -e ended the command at line {}{}.", f.line,
                     f.file.empty() ? "" : " of " + base::visible(base::clip(f.file, 1000)));
}
std::string note_for(const note::Restarted& n) {
  std::string words = "The shell restarted itself to outlive that error.";
  if (n.lost_job_numbers)
    words += " Its jobs run on, but %1, $! and wait no longer know them: use their pids.";
  if (n.lost_functions)
    words += " Functions from sourced files or eval are gone, and a failed function's locals stay set.";
  return words;
}
std::string note_for(const note::OverwriteRefused&) {
  return "The shell's noclobber option refused to overwrite a file. To overwrite it, redirect with >|.";
}
std::string note_for(const note::Suspended& f) {
  return "Suspended, and doing no work: " + name_list(f.processes) +
         ". The terminal suspends a program that uses it from the background. Run it in the foreground, or "
         "with </dev/null.";
}
std::string note_for(const note::OutputPending&) {
  return "A process substitution or job has not ended, so there may be more to read with read_shell_output.";
}
std::string note_for(const note::RecordsOverwritten&) {
  return "Carriage returns in this output are not shown, and may have overwritten data. To keep them, run it "
         "with tty false.";
}
std::string note_for(const note::MatchedEarlier& f) {
  return "The match was printed earlier, " + rounded_seconds(f.ago) + " ago.";
}
std::string note_for(const note::NotPasted&) {
  return "The program has not asked for bracketed paste, so the input was typed as usual.";
}
std::string note_for(const note::TabTyped&) {
  return "The program may have taken a tab in the input for the Tab key. To send it as text, set paste.";
}

std::string note_for(const note::InnerShellEnded& f) {
  return "The shell at " + base::visible(f.place) + " has ended, and commands no longer run there." +
         (f.has_jobs ? " Its jobs hold the connection and keep this shell busy. interrupt_shell ends them."
                     : "");
}

std::string note_for(const note::StateCopied& f) {
  // In the order of `Extent`.
  constexpr std::array<std::string_view, 3> copied{"state", "directory and exported variables", "directory"};
  constexpr std::array<std::string_view, 3> left{"", "other variables, functions, aliases, options, ",
                                                 "variables, functions, aliases, options, "};
  const auto extent = static_cast<std::size_t>(f.extent);
  std::string not_copied(left.at(extent));
  for (const std::string& kind : f.left_behind) not_copied += base::visible(kind) + ", ";
  std::string words =
      f.age == note::StateCopied::Age::current
          ? fmt::format("It got the {} of {}, but not its {}jobs or open descriptors.", copied.at(extent),
                        f.from, not_copied)
          : fmt::format(
                "Its state is from before {} latest command in {}, and lacks whatever that has set. "
                "Nor did it get that shell's {}jobs or open descriptors.",
                f.age == note::StateCopied::Age::before_command ? "the" : "the last part of the", f.from,
                not_copied);
  if (f.age == note::StateCopied::Age::unsaved) {
    words = fmt::format(
        "Its state is an earlier one of {}, whose latest is too large or could not be saved. The limit is 32 "
        "MB, and in bash about 15,000 variables or functions. Nor did it get that shell's {}jobs or open "
        "descriptors.",
        f.from, not_copied);
  }
  if (!f.missing.empty()) words += " Could not restore: " + name_list(f.missing) + ".";
  return words;
}

/// Words one fact in the light of the others of its result. An empty note means that it is told elsewhere.
struct Wording {
  const std::vector<shell_registry::Note>& facts;
  const std::string& shell_id;
  bool command_runs = false;

  std::string operator()(const auto& fact) const { return note_for(fact); }

  /// If the host has been refused, that note replaces this one.
  std::string operator()(const note::HostAsked& f) const {
    return command_runs && !find_note<note::HostRefused>(facts)
               ? "The user has been asked to allow " + f.host + "."
               : "";
  }
  /// The status line says that the shell has exited.
  std::string operator()(const note::ShellExited&) const { return {}; }
  /// `advice_for` words this one.
  std::string operator()(const note::MayBeWorking&) const { return {}; }

  std::string operator()(const note::SwitchedShell& n) const {
    // In the order of `Cause`.
    constexpr std::array causes{" was busy", " had exited", " was cleaned up while idle", " was closed",
                                " has an outdated sandbox"};
    const auto* copied = find_note<note::StateCopied>(facts);
    return n.from + causes.at(static_cast<std::size_t>(n.cause)) + ", so this ran in " + shell_id +
           (copied ? ". " + note_for(*copied) : ", without its variables.");
  }

  std::string operator()(const note::StateCopied& f) const {
    return find_note<note::SwitchedShell>(facts) ? "" : note_for(f);
  }

  std::string operator()(const note::Liveness& f) const {
    using enum note::Liveness::Doing;
    if (f.doing == spinning)
      return std::string(command_runs ? "It has" : "It had") + " shown only a spinner for " +
             rounded_seconds(f.quiet_for) + ".";
    if (f.doing == nothing || f.doing == unknown) {
      return std::string(command_runs ? "It has" : "It had") +
             (f.doing == nothing ? " neither printed nor computed for " : " printed nothing for ") +
             rounded_seconds(f.quiet_for) + ".";
    }
    return std::string(command_runs ? "It is" : "It was") + " still " +
           (f.doing == printing ? "printing." : "computing.");
  }

  [[nodiscard]] Notes notes() const {
    Notes all;
    for (const auto& each : facts) all.push_back(std::visit(*this, each));
    std::erase(all, std::string());
    return all;
  }
};

std::string what_happened(const shell_registry::Announcement& event) {
  // The command may have run on another machine, whose signals may have other numbers.
  const auto code = event.exit_code ? " with exit code " + exit_code_text(*event.exit_code,
                                                                          signal_name(*event.exit_code, true))
                                    : "";
  if (event.of_job) return "has ended";
  if (event.status == CommandStatus::waiting_for_input) return "is waiting for input";
  if (event.status == CommandStatus::timed_out) return "has timed out";
  if (event.status == CommandStatus::interrupted) return "was interrupted";
  return (event.status == CommandStatus::crashed ? "has ended its shell" : "has ended") + code;
}

}  // namespace

Notes notes_for(const shell_registry::CommandResult& result) {
  const bool runs =
      result.status == CommandStatus::running || result.status == CommandStatus::waiting_for_input;
  Notes notes = Wording{result.notes, result.shell_id, runs}.notes();
  if (auto copy = result.file ? copy_note(*result.file) : std::nullopt)
    notes.insert(notes.begin(), std::move(*copy));
  if (result.output.loss) notes.push_back(loss_note(*result.output.loss));
  return notes;
}

Notes notes_for(const shell_registry::ShellInfo& shell) {
  Notes notes = Wording{shell.notes, shell.id}.notes();
  if (shell.prompt) notes.push_back(launcher_question(shell));
  return notes;
}

std::string launcher_question(const shell_registry::ShellInfo& shell) {
  return "The launcher of " + shell.id + " asks " + base::in_quotes(*shell.prompt) +
         (shell.secret ? ", and hides the answer" : "") +
         ". Answer with send_input_to_shell; if that is a shell's prompt, run a command with inside.";
}

Notes notes_for(const std::vector<shell_registry::Announcement>& announcements) {
  Notes notes;
  for (const auto& event : announcements) {
    notes.push_back(fmt::format("{} {} in {} {}: see read_shell_output.",
                                event.of_job ? "A job of command" : "Command", event.command_id,
                                event.shell_id, what_happened(event)));
  }
  return notes;
}

std::string lasting_jobs_note(const std::vector<std::string>& processes) {
  return "Left running, since nohup started them: " + name_list(processes) + ".";
}

std::string loss_note(const shell_registry::Excerpt::Loss& loss) {
  return "Output lost for good: " + base::counted(loss.bytes, "byte") +
         (loss.system_error ? " could not be saved (" + *loss.system_error + ")."
                            : " from the middle, over the spool limit (--max-spool-mb).");
}

}  // namespace server
