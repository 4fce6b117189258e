#include "shell_registry/shell/person.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/strings.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

/// What a passage counts for besides its text, so that commands which print nothing fill a page too.
constexpr std::size_t passage_overhead = 100;

std::string prompt_text(Terminal& terminal) {
  if (std::string line = terminal.cursor_line(); !base::trim(line).empty()) return line;
  return std::string(last_lines(terminal.text(), 1));
}

}  // namespace

Outcome<Prompt> take_up_prompt(Shell& shell) {
  shell.refresh();
  Level& level = shell.level();
  if (!level.command()) return error::NotRunning{shell.id(), shell.running() != nullptr};
  if (!level.asks()) return error::NotAsking{shell.id()};
  // The person must not have to race the command's timeout.
  level.lift_timeout();

  Console& console = shell.commons().console;
  const Command& command = *level.command();
  const ShellSpec& root = shell.root().spec();
  return Prompt{.shell_id = shell.id(),
                .command_id = command.id,
                .number = console.wait_number(),
                .hides_input = console.hides_input(level.tty()),
                .certain = console.wait()->certain,
                .text = prompt_text(console.terminal()),
                .command = command.as_written.empty() ? command.text : command.as_written,
                .typed = command.typed,
                .directory = shell.location().directory(),
                .inside = shell.location().spec().place,
                .confined = root.writable || !root.policy.empty()};
}

bool still_asks(Shell& shell, const Prompt& prompt) {
  shell.refresh();
  Level& level = shell.level();
  Console& console = shell.commons().console;
  if (!level.takes_input() || level.command()->id != prompt.command_id || shell.stopping()) return false;
  if (console.wait_number() != prompt.number || console.hides_input(level.tty()) != prompt.hides_input)
    return false;
  // `read -t` gives up without printing. A hidden prompt then turns the echo back on, but a visible one shows
  // its end only by no longer reading. A wait that is uncertain comes and goes between looks, so its absence
  // proves nothing.
  return prompt.hides_input || !prompt.certain || level.asks();
}

bool answer(Shell& shell, const Prompt& prompt, std::string_view line) {
  shell.catch_up();
  if (!still_asks(shell, prompt)) return false;
  shell.commons().intake.on_persons_secret(line);
  Command& command = *shell.level().command();
  std::string typed_by_callers = command.typed;
  const auto failure = shell.send({.text = std::string(line), .keys = {Key::enter()}, .secret = true});
  command.typed = std::move(typed_by_callers);
  return !failure;
}

bool stop_for_person(Shell& shell, int command_id) {
  const auto command = shell.level().command();
  if (!command || command->id != command_id) return false;
  const bool is_first_stop = !command->stopped_as;
  shell.level().stop(CommandStatus::interrupted);
  if (is_first_stop && command->stopped_as) command->feed->add(note::StoppedByPerson{});
  return true;
}

Scrollback scrollback(const History& history, std::optional<Scrollback::Mark> before, std::size_t max_bytes) {
  Scrollback page;
  std::size_t used = 0;
  for (const auto& command : history.commands() | std::views::reverse) {
    const bool is_cut = before && before->command_id == command->id;
    if (before && (command->id > before->command_id || (is_cut && before->offset == 0))) continue;
    if (used >= max_bytes) break;

    auto tail = command->output->tail(is_cut ? before->offset : command->output->size(), max_bytes - used);
    used += tail.text.size() + command->text.size() + passage_overhead;
    Scrollback::Passage& passage = page.passages.emplace_back();
    passage.text = std::move(tail.text);
    passage.follows_gap = tail.follows_gap;
    if (command->end && !is_cut) {
      passage.status = command->end->status;
      passage.exit_code = command->end->exit_code;
    }
    page.start = {command->id, tail.start};
    if (tail.start > 0) break;
    passage.command = base::clip(command->text, Command::kept_text_bytes);
    if (command == history.commands().front()) page.start.reset();
  }
  std::ranges::reverse(page.passages);
  return page;
}

}  // namespace shell_registry
