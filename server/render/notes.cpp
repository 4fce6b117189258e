#include "server/render/notes.hpp"

#include <array>

#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace server {
namespace {

namespace finding = shell_registry::finding;
namespace notice = shell_registry::notice;
using shell_registry::CommandStatus;

template <class Kind, class Facts>
const Kind* find_fact(const Facts& facts) {
  for (const auto& fact : facts) {
    if (const auto* found = std::get_if<Kind>(&fact)) return found;
  }
  return nullptr;
}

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

std::string note_for(const notice::StartedWithoutRc&) {
  return "The start-up files kept the shell from starting, so it runs without its profile and rc files.";
}
std::string note_for(const notice::JobOutput& n) {
  return "A background job printed more output: call read_shell_output with commandId " +
         std::to_string(n.command_id) + ".";
}
std::string note_for(const notice::Unstoppable& n) {
  return "Not permitted to stop " + name_list(n.processes) + ". The user may have to.";
}
std::string note_for(const notice::ShellKilled&) {
  return "The shell itself would not stop, so it was killed.";
}
std::string note_for(const notice::InputPending& n) {
  return "Input not read yet: " + base::counted(n.bytes, "byte") +
         ". It stays queued, so don't send it again.";
}
std::string note_for(const notice::InputDiscarded& n) {
  return "The command ended without reading " + base::counted(n.bytes, "byte") +
         " of input, which was discarded.";
}
std::string note_for(const notice::WaitLimit&) {
  return "This call waited as long as any may. The command's own timeout is unchanged.";
}
std::string note_for(const notice::LeftRunning& n) {
  return "Timed out waiting after " + base::seconds_text(n.timeout) + " s; the command was left running.";
}
std::string note_for(const notice::TimedOut& n) {
  return "Stopped after " + base::seconds_text(n.timeout) +
         " s. To allow more, set timeoutSeconds, onTimeout \"continue\" or background.";
}
std::string note_for(const notice::OlderOutputDropped& n) {
  return "The spool limit dropped the output of " + base::counted(n.commands, "older command") + ".";
}
std::string note_for(const notice::ShellCleanedUp&) {
  return "This shell was cleaned up while idle, and runs no more commands. create_shell with from restores "
         "its state.";
}
std::string note_for(const notice::NothingToInterrupt&) {
  return "No command was running, so nothing was interrupted.";
}

std::string note_for(const finding::HookStopped&) {
  return "One of the shell's prompt or directory hooks hung, and was stopped. A prompt hook that hangs is "
         "dropped.";
}
std::string note_for(const finding::ExitTrapLeft&) {
  return "The command's EXIT trap has not run: it stays until the shell ends. To run one as a command ends, "
         "put the command in ( ).";
}
std::string note_for(const finding::FailedAt& f) {
  return "set -e ended the command at line " + std::to_string(f.line) +
         (f.file.empty() ? "" : " of " + base::visible(base::clip(f.file, 1000))) + ".";
}
std::string note_for(const finding::OverwriteRefused&) {
  return "The shell's noclobber option refused to overwrite a file. To overwrite it, redirect with >|.";
}
std::string note_for(const finding::Suspended& f) {
  return "Suspended, and doing no work: " + name_list(f.processes) +
         ". The terminal suspends a program that uses it from the background. Run it in the foreground, or "
         "with </dev/null.";
}
std::string note_for(const finding::OutputPending&) {
  return "A process substitution or job has not ended, so there may be more to read with read_shell_output.";
}
std::string note_for(const finding::RecordsOverwritten&) {
  return "Carriage returns in this output are not shown, and may have overwritten data. To keep them, run it "
         "with tty false.";
}
std::string note_for(const finding::MatchedEarlier& f) {
  return "waitFor matched a line that was printed earlier, " + rounded_seconds(f.ago) + " ago.";
}
std::string note_for(const finding::NotPasted&) {
  return "The program has not asked for bracketed paste, so the input was typed as usual.";
}
std::string note_for(const finding::TabTyped&) {
  return "The program may have taken a tab in the input for the Tab key. To send it as text, set paste.";
}

std::string note_for(const finding::InnerShellEnded& f) {
  return "The shell at " + base::visible(f.place) + " has ended, and commands no longer run there.";
}

std::string note_for(const finding::StateCopied& f) {
  // In the order of `Extent`.
  constexpr std::array<std::string_view, 3> copied{"state", "directory and exported variables", "directory"};
  constexpr std::array<std::string_view, 3> left{"", "other variables, functions, aliases, options, ",
                                                 "variables, functions, aliases, options, "};
  const auto extent = static_cast<std::size_t>(f.extent);
  std::string note = "It got the ";
  note.append(copied.at(extent)).append(" of ").append(f.from);
  note.append(", but not its ").append(left.at(extent)).append("jobs or open descriptors.");
  if (f.outdated) note += " What the last command there changed could not be saved.";
  if (!f.missing.empty()) note += " Could not restore: " + name_list(f.missing) + ".";
  return note;
}

/// Words one fact in the light of the others of its result. An empty note means that it is told elsewhere.
struct Wording {
  const std::vector<shell_registry::Notice>& notices;
  const std::vector<shell_registry::Finding>& findings;
  const std::string& shell_id;
  bool command_runs = false;
  bool inside = false;

  std::string operator()(const auto& fact) const { return note_for(fact); }

  /// This one is advice.
  std::string operator()(const notice::MayBeWorking&) const { return {}; }

  std::string operator()(const notice::Unstoppable& n) const {
    if (!inside) return note_for(n);
    return "Could not stop " + name_list(n.processes) +
           ": it ignores Ctrl+C and Ctrl+\\, or the connection is silent. Type what makes it quit, or drop "
           "the connection with close_shell.";
  }

  std::string operator()(const notice::SwitchedShell& n) const {
    // In the order of `Cause`.
    constexpr std::array causes{" was busy", " had exited", " was cleaned up while idle", " was closed"};
    const auto* copied = find_fact<finding::StateCopied>(findings);
    return n.from + causes.at(static_cast<std::size_t>(n.cause)) + ", so this ran in " + shell_id +
           (copied ? ". " + note_for(*copied) : ", without its variables.");
  }

  std::string operator()(const finding::StateCopied& f) const {
    return find_fact<notice::SwitchedShell>(notices) ? "" : note_for(f);
  }

  std::string operator()(const finding::Liveness& f) const {
    using enum finding::Liveness::Doing;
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
    for (const auto& each : notices) all.push_back(std::visit(*this, each));
    for (const auto& each : findings) all.push_back(std::visit(*this, each));
    std::erase(all, std::string());
    return all;
  }
};

std::string what_happened(const shell_registry::Announcement& event) {
  const auto code = event.exit_code ? " with exit code " + std::to_string(*event.exit_code) : "";
  if (event.status == CommandStatus::waiting_for_input) return "is waiting for input";
  if (event.status == CommandStatus::timed_out) return "has timed out";
  if (event.status == CommandStatus::interrupted) return "was interrupted";
  return (event.status == CommandStatus::crashed ? "has ended its shell" : "has ended") + code;
}

}  // namespace

Notes notes_for(const shell_registry::CommandResult& result) {
  const bool runs =
      result.status == CommandStatus::running || result.status == CommandStatus::waiting_for_input;
  Notes notes =
      Wording{result.notices, result.findings, result.shell_id, runs, result.inside.has_value()}.notes();
  if (result.output.loss) notes.push_back(loss_note(*result.output.loss));
  return notes;
}

Notes notes_for(const shell_registry::ShellInfo& shell) {
  Notes notes = Wording{shell.notices, shell.findings, shell.id}.notes();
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
    notes.push_back("Command " + std::to_string(event.command_id) + " in " + event.shell_id + " " +
                    what_happened(event) + ": see read_shell_output.");
  }
  return notes;
}

std::string loss_note(const shell_registry::Excerpt::Loss& loss) {
  return "Output lost for good: " + base::counted(loss.bytes, "byte") +
         (loss.system_error ? " could not be saved (" + *loss.system_error + ")."
                            : " from the middle, over the spool limit (--max-spool-mb).");
}

}  // namespace server
