#include "shell_registry/shell/reports.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace shell_registry {
namespace {

void add_screen(Terminal& terminal, CommandResult& result) {
  result.screen = terminal.text();
  result.highlights = terminal.highlights();
}

note::JobsLeft jobs_left_by(const Command& command) {
  note::JobsLeft left;
  for (const Job& job : command.jobs) left.jobs.push_back(job.label());
  return left;
}

void report_running(Level& level, Console& console, Time now, CommandResult& result) {
  if (const auto& work = level.file_work()) {
    result.file = work->result();
    return;
  }
  Command& command = *level.command();
  if (console.terminal().full_screen()) add_screen(console.terminal(), result);
  command.is_launcher |= level.takes_input() && console.at_launchers_prompt(level.tty());
  if (level.asks()) {
    result.status = CommandStatus::waiting_for_input;
    result.prompt = console.terminal().cursor_line();
    result.secret = console.wait()->secret;
    if (!console.wait()->certain) result.notes.emplace_back(note::MayBeWorking{});
    command.feed->report(console.wait_number());
    command.asked_at = result.prompt;
    command.showed_prompt |= result.at_shell_prompt = console.at_shell_prompt(level.tty());
    return level.lift_timeout();
  }
  if (!command.begun) return;
  if (const auto pending = console.pending_input(level.tty()))
    result.notes.emplace_back(note::InputPending{pending});
  result.notes.emplace_back(console.liveness(now));
}

}  // namespace

ShellStatus status_of(Shell& shell) {
  if (shell.root().exit_code()) return ShellStatus::crashed;
  if (shell.level().asks() || shell.idle_inside()) return ShellStatus::waiting_for_input;
  return shell.level().state() == Level::State::idle ? ShellStatus::idle : ShellStatus::busy;
}

ShellInfo describe(Shell& shell) {
  Commons& commons = shell.commons();
  const ShellDriver& location = shell.location();
  const auto running = shell.running();
  const auto latest = commons.history.latest();
  Level& level = shell.level();
  const bool launcher_asks = level.entering() && level.asks();
  return {
      .id = shell.id(),
      .name = shell.root().spec().name,
      .type = std::string(location.spec().dialect->name()),
      .status = status_of(shell),
      .directory = location.directory(),
      .inside = location.spec().place,
      .pid = shell.pid(),
      .size = shell.root().spec().size,
      .idle = running ? Duration() : commons.loop.now() - commons.last_used,
      .command = running ? std::optional(running->text) : std::nullopt,
      .command_id = level.command() ? level.command()->id : 0,
      .hides_input = level.takes_input() && commons.console.hides_input(level.tty()),
      .last_command = latest && latest->end && !level.command() ? std::optional(latest->text) : std::nullopt,
      .exit_code = latest ? latest->exit_code() : std::nullopt,
      .prompt = launcher_asks ? std::optional(commons.console.terminal().cursor_line()) : std::nullopt,
      .secret = launcher_asks && commons.console.wait()->secret,
      .unsandboxed = !shell.root().spec().policy.empty() && !shell.root().spec().client_sandbox};
}

bool is_elsewhere(Shell& shell, const Command* command) {
  const auto& in_root = shell.root().command();
  return shell.root().spec().via || (in_root && in_root->is_launcher) || (command != nullptr && command->far);
}

error::Busy busy(Shell& shell) {
  using enum error::Busy::Place;
  Level* base = shell.root().base();
  const bool leads_on = base != nullptr && base->command() && base->command()->is_launcher;
  return {describe(shell), leads_on ? inside : shell.root().spec().via ? via : here};
}

CommandResult report(Shell& shell, Command* command, const Presence& reader, bool with_screen) {
  Commons& commons = shell.commons();
  Level& level = shell.level();
  const Time now = commons.last_used = commons.loop.now();
  if (level.command()) level.driver().look_up_directory();
  level.note_suspended();
  const auto latest = commons.history.latest();
  if (!commons.inner_exit_reported_at && (!latest || latest->concerns(reader)))
    commons.inner_exit_reported_at = now;
  CommandResult result{.shell_id = shell.id(),
                       .shell_type = std::string(shell.location().spec().dialect->name()),
                       .shell_status = status_of(shell),
                       .directory = shell.location().directory(),
                       .inside = shell.location().spec().place,
                       .in_client_sandbox = shell.root().spec().client_sandbox != nullptr,
                       .status = shell.root().exit_code() ? CommandStatus::crashed : CommandStatus::completed,
                       .notes = std::exchange(commons.notes, {})};
  if (command != nullptr) {
    result.command_id = command->id;
    result.status = command->end ? command->end->status : CommandStatus::running;
    result.duration = command->end ? command->end->duration : command->age(commons.loop.real_now());
    result.exit_code = command->exit_code();
    result.file = command->file;
    result.has_asked = command->asked_at.has_value();
    std::ranges::move(command->feed->take_notes(), std::back_inserter(result.notes));
    if (command->end && command->concerns(reader)) command->feed->report(command->latest_end());
    if (command->exited_shell) result.notes.emplace_back(note::ShellExited{});
    if (!command->jobs.empty()) result.notes.emplace_back(jobs_left_by(*command));
    if (command == level.command().get()) report_running(level, commons.console, now, result);
  }
  if (with_screen && !result.screen) add_screen(commons.console.terminal(), result);
  commons.history.take_notes(command, result.notes);
  return result;
}

std::vector<News> news_of(Shell& shell) {
  std::vector<News> news;
  for (const auto& command : shell.commons().history.commands()) {
    if (!command->has_unreported_end()) continue;
    news.push_back({command, command->latest_end(),
                    command->feed->has_reported_end() ? command->last_job_ended : command->end->at});
  }
  const Console& console = shell.commons().console;
  if (const auto& asker = shell.level().command();
      shell.level().wants_answer() && asker->feed->is_news(console.wait_number()))
    news.push_back({asker, console.wait_number(), console.wait_began()});
  return news;
}

}  // namespace shell_registry
