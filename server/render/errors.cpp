#include "server/render/errors.hpp"

#include <vector>

#include <spdlog/fmt/fmt.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/render/exit_codes.hpp"
#include "server/render/files.hpp"
#include "server/render/shells.hpp"
#include "shell_registry/registry.hpp"

namespace server {
namespace {

namespace error = shell_registry::error;

constexpr std::size_t quoted_screen_bytes = 2000;

/// Clips the words, makes control characters visible and adds a full stop. Use it for words that may quote
/// the user or the system.
std::string as_sentence(const std::string& words) {
  return base::visible(base::clip(words, 5000)) + (words.ends_with('.') ? "" : ".");
}

/// `choices` are in the order of the enumerators.
std::string pick(auto cause, const std::vector<std::string>& choices) {
  return choices.at(static_cast<std::size_t>(cause));
}

std::string words_for(const error::BadRequest& e) {
  const auto [cols, rows] = shell_registry::max_terminal_size;
  return as_sentence(pick(
      e.fault,
      {"The command contains a NUL byte, which no shell can take",
       "The launcher contains a NUL byte, which no shell can take",
       "The env entry " + e.variable + " contains a NUL byte",
       "The env entry \"" + e.variable + "\" is not NAME=value, with a name of letters, digits and _",
       fmt::format("The env entry {} is too long: no program can start with one of over {} bytes. Put the "
                   "value in a file",
                   e.variable, error::BadRequest::max_variable_bytes),
       fmt::format("A terminal has 1 to {} cols and 1 to {} rows", cols, rows),
       "No far shell is in use, so inside needs the shellId of the shell in which one runs",
       "The input contains the sequence that ends a paste, so the rest would be taken for keys",
       "This server opens every shell by its own launcher (--via), so via can't name another",
       "The launcher decides which shell runs, so shell can't be given with one"}));
}

std::string words_for(const error::BadName& e) {
  return fmt::format("Cannot name a shell {}: {}. Choose another name.", base::in_quotes(e.name),
                     pick(e.cause, {fmt::format("it is over {} bytes", error::BadName::max_bytes),
                                    "it looks like a shell's id", e.shell_id + " already has it"}));
}

std::string words_for(const error::BadDirectory& e) {
  return fmt::format("Cannot use the directory {}: {}. Nothing ran. Pass another cwd.",
                     base::visible(base::clip(e.path, 4096)),
                     pick(e.cause, {e.system_error.message(), "It contains a NUL byte",
                                    "That shell has no HOME", "The shell could not enter it"}));
}

std::string words_for(const error::UnsafeFolder& e) {
  const std::string other = e.other.string();
  return as_sentence(
      "The sandbox can't allow writing in " + e.folder.string() + ": " +
      pick(e.cause,
           {e.system_error.message(), "it is not a folder",
            "it contains " + other +
                ", which holds the files that shells source. Choose a narrower folder, or move TMPDIR",
            "it contains " + other +
                ", where the server keeps sockets or recordings that confined commands must not change. "
                "Choose folders that are apart",
            "it is also to be unreadable", "it holds credentials, which isolation hides",
            fmt::format("the way there leads through {}, where a confined command could have made a link. If "
                        "{} is meant, give that path",
                        other, e.target.string())}));
}

std::string words_for(const error::OverLimit& e) {
  return pick(e.what,
              {fmt::format("Over {} calls are in flight.", e.limit),
               fmt::format("The command has not read the input sent earlier, and at most {} MiB can wait.",
                           e.limit >> 20),
               fmt::format("Shells nest at most {} deep.", e.limit),
               "The search took too long. Try a simpler pattern."});
}

std::string words_for(const error::UnknownShell& e) {
  std::string text = "Shell " + base::in_quotes(e.asked) + " not found";
  if (e.cleaned_up_in) {
    text += ": it was cleaned up while idle. Its last directory was " + base::visible(*e.cleaned_up_in) +
            ". To go on with its state, call create_shell with from " + base::in_quotes(e.asked);
  }
  text += ".\nAvailable shells:" + shell_lines(e.available);
  return e.far
             ? text
             : text +
                   "\nUse one of them or create_shell; execute_shell_command without shellId also opens one.";
}

std::string words_for(const error::TooManyShells& e) {
  return "Maximum number of shells reached:" + shell_lines(e.open) +
         "\nPass the shellId of an idle one, or free a place with close_shell.";
}

std::string words_for(const error::Busy& e) {
  if (e.shell.prompt) return launcher_question(e.shell) + " Nothing ran, so call again afterwards.";
  const bool waiting = e.shell.status == shell_registry::ShellStatus::waiting_for_input;
  const std::string from = "create_shell with from " + base::in_quotes(e.shell.id);
  return e.shell.id + " is busy" + (e.shell.command ? " with " + base::in_quotes(*e.shell.command) : "") +
         (waiting ? ", which is waiting for input" : "") +
         ", so nothing ran. Wait with read_shell_output, type with send_input_to_shell (the key Ctrl+C "
         "stops a REPL's work), or end the program with interrupt_shell. If it is a shell at its prompt, set "
         "inside. " +
         pick(e.place, {"To use another shell on this machine, leave shellId out.",
                        "For another shell on that machine, call " + from + ".",
                        "For another shell in that place, call create_shell with its launcher as via; from "
                        "would copy the shell outside it."});
}

std::string words_for(const error::OtherPolicy& e) {
  return fmt::format(
      "Nothing was done: {} does not have the sandbox that the client now asks for. It can still be read, "
      "interrupted and closed. To go on with its state, call create_shell with from {}.",
      e.shell_id, base::in_quotes(e.shell_id));
}

std::string words_for(const error::Crashed& e) {
  return fmt::format(
      "{} has crashed (exit code {}). read_shell_output still has its output. To go on with its state, call "
      "create_shell with from {}.{}",
      e.shell_id, exit_code_text(e.exit_code, signal_name(e.exit_code, e.far)), base::in_quotes(e.shell_id),
      e.far ? "" : " Or leave shellId out to use the current shell.");
}

std::string words_for(const error::PlaceInDoubt& e) {
  if (e.shell.id.empty()) {
    return "Nothing ran: the last result came from another machine, and that shell is gone. Open another "
           "with create_shell and via, or set inside: false for this machine.";
  }
  const bool named = !e.shell.name.empty() && e.shell.name != e.shell.id;
  return fmt::format(
      "Nothing ran: the last result came from another machine or a launcher, in {}{}{}, and this command "
      "does not say where to run. Set inside: true to run it there, or inside: false for this machine.",
      e.shell.id, named ? " " + base::in_quotes(e.shell.name) : "",
      e.shell.inside ? " at " + base::visible(*e.shell.inside) : "");
}

std::string words_for(const error::NotStarted& e) {
  return as_sentence("No shell could be started: " + e.system_error);
}

std::string words_for(const error::NoIntegration& e) {
  return fmt::format(
      "No shell integration for {}: {} Supported shells: {}. Try create_shell with one of them, or with "
      "noRc; run any other program with execute_shell_command.",
      base::in_quotes(e.program), as_sentence(cause_of(e)),
      base::join(shell_registry::Registry::supported_shells()));
}

std::string words_for(const error::CannotCopy& e) {
  return "The state of " + e.from +
         (e.type ? " can only be copied to another " + *e.type + "."
                 : " can't be copied to another machine. Leave out from or via.");
}

std::string words_for(const error::NotRunning& e) {
  return fmt::format(
      "No command is running {} {}, so nothing was typed. {}", e.inside ? "inside" : "in", e.shell_id,
      e.inside
          ? "Run commands there with inside; the command exit leaves."
          : "Start one with execute_shell_command, or see how the last one ended with read_shell_output.");
}

std::string words_for(const error::NotAsking& e) {
  return "The command in " + e.shell_id +
         " is not waiting for input, so the user was not asked. Wait for its prompt with read_shell_output.";
}

std::string words_for(const error::UnknownCommand& e) {
  if (e.latest == 0) return fmt::format("Command {} not found: the shell has run nothing yet.", e.asked);
  return fmt::format("Command {} not found: commandId {} to {} can be read.", e.asked, e.oldest, e.latest);
}

std::string words_for(const error::NothingToRead&) {
  return "No command has run yet, so there is nothing to read.";
}

std::string words_for(const error::NoPipe&) {
  return "No pipe could be made in TMPDIR, so the command did not run. It can run on a terminal.";
}

std::string words_for(const error::CommandLost&) {
  return "The shell no longer takes commands.";
}

std::string words_for(const error::NothingInside& e) {
  return "There is no shell inside " + e.shell_id +
         ", so nothing ran. First run a command there that leads to one, such as ssh.";
}

std::string words_for(const error::NotEntered& e) {
  const auto not_probed = [](const char* why) {
    return fmt::format("The running command is at no shell's prompt: {}. Nothing was typed, and nothing ran.",
                       why);
  };
  const auto ended =
      fmt::format(" ended with exit code {} and led to no shell, so nothing ran.", e.exit_code);
  const std::string waited = base::seconds_text(e.waited);
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the sentences are longer than a line
  const std::string words = pick(
      e.cause,
      {not_probed("it has no terminal"), not_probed("it asks for hidden input"),
       not_probed("it draws on the screen") +
           " Commands can't run through a multiplexer such as tmux or screen. If a far "
           "start-up file starts one, connect without that file, as in: ssh -t HOST bash --noprofile --norc",
       not_probed("it is busy"),
       "The launcher led to no shell: it showed no prompt, and was silent for " + waited +
           " s. It must give the shell a terminal, as ssh -t and docker exec -it do.",
       "The launcher" + ended, "The running command" + ended,
       "There was no shell that answered within " + waited +
           " s, so nothing ran. The program may have taken a line of probe as input. If it is a shell "
           "other than bash, zsh or a POSIX sh, start sh in it.",
       "There is no shell there that can be driven, so nothing ran. It must be bash, zsh "
       "or a POSIX sh, and have a terminal and stty. From a shell of another kind, start sh.",
       "A shell answered there, but could not be set up, so nothing ran. Try again after starting sh."});
  // NOLINTEND(bugprone-suspicious-missing-comma)
  std::string_view screen = base::trim(e.screen);
  while (screen.size() > quoted_screen_bytes) base::take_until(screen, '\n');
  return as_sentence(screen.empty() ? words : fmt::format("{} It printed: {}", words, screen));
}

std::string words_for(const error::InnerShellGone& e) {
  return as_sentence("The shell at " + e.place + " is gone, so nothing ran");
}

std::string words_for(const error::BackOutside& e) {
  return as_sentence(
      fmt::format("The shell that this was meant for has ended, so nothing ran. {} is back {}.", e.shell_id,
                  e.place ? "at " + *e.place : "on this machine"));
}

std::string words_for(const shell_registry::file::Fault& e) {
  return explain_fault(e);
}

}  // namespace

std::string cause_of(const error::NoIntegration& e) {
  return pick(e.cause,
              {"no such program was found", "it is not a supported shell", "it did not answer in time",
               "it exited with code " + e.detail, "it is " + e.detail, e.detail}) +
         (e.needed.empty() ? "" : ", and " + e.needed + " or later is needed");
}

std::string explain(const shell_registry::Error& error) {
  return std::visit([](const auto& e) { return words_for(e); }, error);
}

}  // namespace server
