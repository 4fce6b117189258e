#include "server/render/notes.hpp"

#include <algorithm>
#include <filesystem>

#include <unistd.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace server {
namespace {

namespace notice = shell_registry::notice;

std::string note_for(const notice::SwitchedShell& n) {
  return n.from + " was taken or gone, so this ran in another shell, without its variables.";
}
std::string note_for(const notice::StartedWithoutRc&) {
  return "The start-up files kept the shell from starting, so it runs without its profile and rc files.";
}
std::string note_for(const notice::JobOutput& n) {
  return "A background job printed more output: call read_shell_output with commandId " +
         std::to_string(n.command_id) + ".";
}
std::string note_for(const notice::Unstoppable& n) {
  return "Not permitted to stop " + base::visible(base::clip(base::join(n.processes), 1000)) +
         ". The user may have to.";
}
std::string note_for(const notice::ShellKilled&) {
  return "The shell itself would not stop, so it was killed.";
}
std::string note_for(const notice::MayBeWorking&) {
  return "It watches the terminal but may be working too. If so, wait with read_shell_output and waitFor.";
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
  return "This call waited as long as any may. The command's own timeout still stands.";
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
  return "This shell was cleaned up while idle, and runs no more commands.";
}
std::string note_for(const notice::NothingToInterrupt&) {
  return "No command was running, so nothing was interrupted.";
}

std::string note_for(const shell_registry::Excerpt::Loss& loss) {
  return "Output lost for good: " + base::counted(loss.bytes, "byte") +
         (loss.system_error ? " could not be saved (" + *loss.system_error + ")."
                            : " from the middle, over the spool limit (--max-spool-mb).");
}

std::string attach_command(const std::string& shell_id) {
  std::error_code unknown;
  auto program = std::filesystem::read_symlink("/proc/self/exe", unknown).string();
  // What the kernel appends once an upgrade has replaced the file.
  constexpr std::string_view replaced = " (deleted)";
  if (program.ends_with(replaced)) program.resize(program.size() - replaced.size());
  return base::shell_word(unknown ? "shell-registry" : program) + " attach " + std::to_string(getpid()) +
         ":" + shell_id;
}

}  // namespace

Notes notes_for(const std::vector<shell_registry::Notice>& notices) {
  Notes notes;
  for (const auto& each : notices)
    notes.push_back(std::visit([](const auto& n) { return note_for(n); }, each));
  return notes;
}

Notes output_notes(const shell_registry::CommandResult& result) {
  Notes notes;
  if (result.output.loss) notes.push_back(note_for(*result.output.loss));
  if (const auto& extent = result.output.extent; extent && extent->next_line) {
    notes.push_back("For more, call read_shell_output with commandId " + std::to_string(result.command_id) +
                    " and fromLine " + std::to_string(*extent->next_line) +
                    "; with grep, it searches from there.");
  }
  return notes;
}

Notes notes_for(const shell_registry::CommandResult& result) {
  using enum shell_registry::CommandStatus;
  Notes notes = notes_for(result.notices);
  std::ranges::move(output_notes(result), std::back_inserter(notes));
  if (result.status == running) {
    notes.emplace_back(
        "Wait with read_shell_output (timeoutSeconds or waitFor), check with list_active_shells, or stop it "
        "with "
        "interrupt_shell.");
  } else if (result.status == waiting_for_input) {
    notes.emplace_back("Answer with send_input_to_shell, or stop it with interrupt_shell.");
  } else if (result.status == crashed) {
    notes.emplace_back(
        "Its variables are gone. The next execute_shell_command without shellId gets a live shell.");
  }
  if (result.secret) {
    notes.push_back(
        "This prompt hides what is typed. To keep it from you, the user can type it after running: " +
        attach_command(result.shell_id));
  }
  return notes;
}

}  // namespace server
