// The part of Shell that tells callers about it: results, descriptions and announcements.

#include <algorithm>
#include <iterator>
#include <utility>

#include "shell_registry/core/shell.hpp"

namespace shell_registry {
namespace {

/// Announcements go with every result, so a running command is looked at no more often than this for them.
constexpr Duration announcement_look_gap = std::chrono::milliseconds(100);

template <class T>
void move_all(std::vector<T>& from, std::vector<T>& to) {
  std::ranges::move(std::exchange(from, {}), std::back_inserter(to));
}

std::optional<int> exit_code_of(const Command& command) {
  const bool has_code =
      command.end && !command.refusal &&
      (command.end->status == CommandStatus::completed || command.end->status == CommandStatus::crashed);
  return has_code ? std::optional(command.end->exit_code) : std::nullopt;
}

}  // namespace

CommandResult Shell::report(Command* command, bool with_screen) {
  if (running_) driver().look_up_directory();
  note_suspended();
  CommandResult result{.shell_id = id(),
                       .shell_type = std::string(place().spec().dialect->name()),
                       .status = exit_code_ ? CommandStatus::crashed : CommandStatus::completed,
                       .shell_status = status(),
                       .directory = directory(),
                       .notices = take_notices(),
                       .findings = take_findings(),
                       .inside = place().spec().place};
  told_of_end_ = std::min(told_of_end_, loop_.now());
  if (command != nullptr) {
    result.command_id = command->id;
    const Time until = command->end ? command->end->at : loop_.now();
    result.duration = until - command->submitted.value_or(until);
    result.exit_code = exit_code_of(*command);
    result.has_asked = command->has_asked;
    move_all(command->notices, result.notices);
    move_all(command->findings, result.findings);
    if (command->end) {
      result.status = command->end->status;
      command->end_reported = true;
    } else if (command != running_.get()) {
      result.status = CommandStatus::running;
    } else {
      describe_running(result);
    }
  }
  if (with_screen && !result.screen) result.screen = console_->terminal().text();
  note_job_output(command, result.notices);
  if (const auto dropped = store_.take_dropped())
    result.notices.emplace_back(notice::OlderOutputDropped{dropped});
  touch();
  return result;
}

void Shell::describe_running(CommandResult& result) {
  result.status = CommandStatus::running;
  if (console_->terminal().full_screen()) result.screen = console_->terminal().text();
  if (asks()) {
    result.status = CommandStatus::waiting_for_input;
    result.prompt = console_->terminal().cursor_line();
    result.secret = console_->wait()->secret;
    if (!console_->wait()->certain) result.notices.emplace_back(notice::MayBeWorking{});
    console_->report_wait();
    running_->has_asked = true;
    running_->showed_prompt |= result.at_shell_prompt = at_shell_prompt();
    running_->question_lost = false;
    return lift_timeout();
  }
  if (!running_->begun) return;
  if (const auto pending = console_->pending_input(tty()))
    result.notices.emplace_back(notice::InputPending{pending});
  result.findings.emplace_back(console_->liveness(loop_.now()));
}

void Shell::note_suspended() {
  if (driver().process() == nullptr) return;
  if (auto processes = driver().process()->tree().take_suspended(); !processes.empty())
    findings_.emplace_back(finding::Suspended{std::move(processes)});
}

void Shell::note_job_output(const Command* reported, std::vector<Notice>& notices) {
  for (const int number : std::exchange(with_job_output_, {})) {
    const auto output = store_.find(number);
    const bool being_read = reported != nullptr && reported->id == number;
    if (!being_read && output && output->has_unread()) notices.emplace_back(notice::JobOutput{number});
  }
}

bool Shell::has_new_question() const {
  return asks() && (!console_->wait_reported() || running_->question_lost);
}

void Shell::announce(std::vector<Announcement>& announcements,
                     const std::function<bool(int)>& about_to_report) {
  if (loop_.now() - console_->looked() >= announcement_look_gap) refresh();
  for (const auto& command : commands_) {
    if (command->end && !command->end_reported && !about_to_report(command->id) &&
        !std::exchange(command->end_announced, true))
      announcements.push_back({id(), command->id, command->end->status, exit_code_of(*command)});
  }
  if (has_new_question() && !about_to_report(running_->id) &&
      std::exchange(running_->announced_question, console_->wait_began()) != console_->wait_began())
    announcements.push_back({id(), running_->id, CommandStatus::waiting_for_input});
}

std::optional<std::pair<Time, std::shared_ptr<Command>>> Shell::unreported() const {
  for (const auto& command : commands_) {
    if (command->end && !command->end_reported) return {{command->end->at, command}};
  }
  if (has_new_question()) return {{console_->wait_began(), running_}};
  return std::nullopt;
}

ShellInfo Shell::info() const {
  const bool launcher_asks = entering() && asks();
  return {.id = id(),
          .name = name(),
          .type = std::string(place().spec().dialect->name()),
          .status = status(),
          .directory = directory(),
          .pid = pid_,
          .idle = running() ? Duration() : loop_.now() - touched_,
          .command = running() ? std::optional(running()->text) : std::nullopt,
          .size = spec().size,
          .exit_code = commands_.empty() ? std::nullopt : exit_code_of(*commands_.back()),
          .inside = place().spec().place,
          .prompt = launcher_asks ? std::optional(console_->terminal().cursor_line()) : std::nullopt,
          .secret = launcher_asks && console_->wait()->secret};
}

ShellStatus Shell::status() const {
  if (exit_code_) return ShellStatus::crashed;
  if (asks() || idle_inside()) return ShellStatus::waiting_for_input;
  return started() && !running_ ? ShellStatus::idle : ShellStatus::busy;
}

bool Shell::asks() const {
  if (!running_ || !running_->begun || stopping() || !console_->wait() || drivers_.probing()) return false;
  if (!entering()) return true;
  if (entry_->vouched_for || at_shell_prompt()) return false;
  // A launcher that relays a terminal always seems to listen to it, even while far start-up files load.
  return console_->wait()->certain || console_->terminal().cursor_after_text();
}

Outcome<std::shared_ptr<Command>> Shell::command(std::optional<int> id) const {
  if (!id) return running_ || commands_.empty() ? running_ : commands_.back();
  if (!store_.find(*id))
    return error::UnknownCommand{*id, store_.oldest(), commands_.empty() ? 0 : commands_.back()->id};
  return commands_.at(*id - commands_.front()->id);
}

bool Shell::has_jobs() const {
  return driver().process() != nullptr && !commands_.empty() && driver().process()->tree().has_jobs();
}

bool Shell::hides_input() const {
  return running_ && console_->hides_input(tty().modes().value_or(TerminalModes{}));
}

}  // namespace shell_registry
