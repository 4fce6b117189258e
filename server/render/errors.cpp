#include "server/render/errors.hpp"

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/render/shells.hpp"
#include "shell_registry/registry.hpp"

namespace server {
namespace {

namespace error = shell_registry::error;

/// The library's causes are phrases or sentences, and may quote the user.
std::string as_sentence(const std::string& cause) {
  return base::visible(base::clip(cause, 5000)) + (cause.ends_with('.') ? "" : ".");
}

std::string words_for(const error::UnknownShell& e) {
  std::string text = "Shell " + base::in_quotes(e.asked) + " not found";
  if (e.cleaned_up_in) {
    text += ": it was cleaned up while idle. Its last directory was " + base::visible(*e.cleaned_up_in) +
            ". To go on with its state, call create_shell with from " + base::in_quotes(e.asked);
  }
  return text + ".\nAvailable shells:" + shell_lines(e.available) +
         "\nUse one of them or create_shell; execute_shell_command without shellId also opens one.";
}

std::string words_for(const error::TooManyShells& e) {
  return "Maximum number of shells reached:" + shell_lines(e.open) +
         "\nPass the shellId of an idle one, or free a place with close_shell.";
}

std::string words_for(const error::Busy& e) {
  if (e.shell.prompt) return launcher_question(e.shell) + " Nothing ran, so call again afterwards.";
  const bool waiting = e.shell.status == shell_registry::ShellStatus::waiting_for_input;
  return e.shell.id + " is busy" + (e.shell.command ? " with " + base::in_quotes(*e.shell.command) : "") +
         (waiting ? ", which is waiting for input" : "") +
         ", so nothing ran. Wait with read_shell_output, type with send_input_to_shell (the key Ctrl+C "
         "stops a REPL's work), end the program with interrupt_shell, or leave shellId out to use another "
         "shell. If it is a shell at its prompt, set inside.";
}

std::string words_for(const error::Crashed& e) {
  return e.shell_id + " has crashed (exit code " + std::to_string(e.exit_code) +
         "). read_shell_output still has its output. To go on with its state, call create_shell with from " +
         base::in_quotes(e.shell_id) + ". Or leave shellId out to use the current shell.";
}

std::string words_for(const error::NoIntegration& e) {
  return "No shell integration for " + base::in_quotes(e.program) + ": " + as_sentence(e.cause) +
         " Supported shells: " + base::join(shell_registry::Registry::supported_shells()) +
         ". Try create_shell with one of them, or with noRc; run any other program with "
         "execute_shell_command.";
}

std::string words_for(const error::BadDirectory& e) {
  return "Cannot use the directory " + base::visible(base::clip(e.path, 4096)) + ": " + as_sentence(e.cause) +
         " Nothing ran. Pass another cwd.";
}

std::string words_for(const error::BadName& e) {
  return "Cannot name a shell " + base::in_quotes(e.name) + ": " + as_sentence(e.cause) +
         " Choose another name.";
}

std::string words_for(const error::NotRunning& e) {
  return "No command is running in " + e.shell_id +
         ", so nothing was typed. Start one with execute_shell_command, or see how the last one ended with "
         "read_shell_output.";
}

std::string words_for(const error::UnknownCommand& e) {
  const std::string text = "Command " + std::to_string(e.asked) + " not found: ";
  if (e.latest == 0) return text + "the shell has run nothing yet.";
  return text + "commandId " + std::to_string(e.oldest) + " to " + std::to_string(e.latest) + " can be read.";
}

std::string words_for(const error::Failed& e) {
  return as_sentence(e.cause);
}

}  // namespace

std::string explain(const shell_registry::Error& error) {
  return std::visit([](const auto& e) { return words_for(e); }, error);
}

}  // namespace server
