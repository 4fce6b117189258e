#include "server/render/advice.hpp"

#include <spdlog/fmt/fmt.h>

#include "base/own_process.hpp"
#include "base/quoting.hpp"
#include "base/this_system.hpp"

namespace server {

using shell_registry::CommandResult;

std::string attach_command(const std::string& shell_id) {
  return fmt::format("{} attach {}:{}", base::shell_word(base::own_executable().value_or("shell-registry")),
                     base::own_process_id(), shell_id);
}

std::string password_advice(const std::string& shell_id, bool has_dialog) {
  if (base::on_windows) return std::string("This prompt hides what is typed. ") + password_advice_on_windows;
  return "This prompt hides what is typed. To keep it from you, " +
         (has_dialog ? "call send_input_to_shell with askUser: the user then answers in a dialog."
                     : "the user can type it after running: " + attach_command(shell_id));
}

Notes advice_for(const CommandResult& result, bool has_dialog) {
  using enum shell_registry::CommandStatus;
  Notes advice;
  if (shell_registry::find_note<shell_registry::note::TimedOut>(result.notes) != nullptr)
    advice.emplace_back("To allow more, set timeoutSeconds, onTimeout \"continue\" or background.");
  if (shell_registry::find_note<shell_registry::note::JobsLeft>(result.notes) != nullptr)
    advice.emplace_back("read_shell_output without shellId waits for a job's end.");
  if (may_be_working(result)) {
    advice.emplace_back(
        "It watches the terminal but may be working too. If so, wait with read_shell_output and waitFor.");
  }
  // A model that is only offered interrupt_shell uses it on a slow statement, and loses its whole REPL.
  if (result.status == running && result.has_asked) {
    advice.emplace_back(
        "Wait with read_shell_output (timeoutSeconds or waitFor). To stop only its work, send the key Ctrl+C "
        "with send_input_to_shell; interrupt_shell ends the program.");
  } else if (result.status == running) {
    advice.emplace_back(
        "Wait with read_shell_output (timeoutSeconds or waitFor), see list_active_shells, or use "
        "interrupt_shell.");
  } else if (result.status == waiting_for_input) {
    if (result.at_shell_prompt)
      advice.emplace_back("If this is a shell's prompt, run commands in it with shellId and inside: true.");
    advice.emplace_back(
        "Answer with send_input_to_shell, whose key Ctrl+C stops a REPL's work; interrupt_shell ends the "
        "program.");
  } else if (result.status == crashed && result.shell_status == shell_registry::ShellStatus::crashed) {
    advice.push_back(
        std::string(result.inside ? "" : "The next command without shellId gets a live shell. ") +
        "To go on with this one's state, call create_shell with from \"" + result.shell_id + "\".");
  }
  if (result.secret) advice.push_back(password_advice(result.shell_id, has_dialog));
  return advice;
}

std::optional<std::string> paging_advice(const CommandResult& result) {
  const auto& extent = result.output.extent;
  if (!extent || !extent->next_line) return std::nullopt;
  return fmt::format(
      "For more, call read_shell_output with commandId {} and fromLine {}; with grep, it searches from "
      "there.",
      result.command_id, *extent->next_line);
}

bool may_be_working(const CommandResult& result) {
  return shell_registry::find_note<shell_registry::note::MayBeWorking>(result.notes) != nullptr;
}

}  // namespace server
