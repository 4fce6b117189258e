#include "shell_registry/core/shell.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shell_registry {
namespace {

constexpr int hung_up_code = 129;

void move_notices(std::vector<Notice>& from, std::vector<Notice>& to) {
  to.insert(to.end(), from.begin(), from.end());
  from.clear();
}

}  // namespace

Shell::Shell(Host& host, ShellSpec spec, const Config& config, const Observers& observers)
    : loop_(host.loop()),
      observers_(observers),
      console_(std::make_unique<Console>(spec.size)),
      store_([&files = host.files(), id = spec.id] { return files.folder(id); }, config.max_spool_bytes,
             spec.size),
      driver_(host.machine(), loop_, std::move(spec)),
      pid_(driver_.process()->tree().pid()),
      touched_(loop_.now()) {
  console_->begin_command(touched_);
}

std::shared_ptr<Command> Shell::run(std::string text, const std::optional<std::string>& directory,
                                    std::optional<Duration> timeout) {
  assert(!running_ && !exit_code_);
  const int number = commands_.empty() ? 1 : commands_.back()->id + 1;
  running_ = std::make_shared<Command>(Command{
      .id = number, .text = text, .output = store_.begin(number), .directory_before = this->directory()});
  timeout_ = CommandTimeout(timeout);
  if (started_) submit();
  commands_.push_back(running_);
  driver_.run(std::move(text), directory == this->directory() ? std::nullopt : directory);
  return running_;
}

std::optional<Error> Shell::send(InputRequest& request) {
  assert(running_ && running_->begun);
  const bool unechoed = hides_input();
  std::vector<std::string> pieces{request.text};
  for (const Key& key : request.keys) pieces.push_back(console_->terminal().encode(key));
  std::string typed;
  for (const std::string& piece : pieces) typed += piece;

  if (!console_->type(std::move(pieces), loop_.now())) {
    return error::Failed{"The command has not read the input sent earlier, and at most " +
                         std::to_string(InputQueue::max_queued >> 20) + " MiB can wait."};
  }
  const bool hidden = unechoed || request.secret;
  running_->output->expect_echo(hidden ? "" : typed, console_->terminal().alternate_text());
  if (hidden && !unechoed) console_->hide_echo_of(typed);
  if (hidden) return std::nullopt;
  for (Observer* observer : observers_) observer->on_input(id(), typed);
  return std::nullopt;
}

bool Shell::type(std::string_view bytes) {
  if (!running_ || !running_->begun) return false;
  lift_timeout();
  return console_->type({std::string(bytes)}, loop_.now());
}

void Shell::stop(CommandStatus as) {
  if (!running_) return;
  if (!running_->stopped_as) running_->stopped_as = as;
  timeout_ = {};
  driver_.stop();
  handle_events();
}

void Shell::close(const std::function<void()>& done) {
  receive(ShellDriver::all_output);
  finish(CommandStatus::interrupted, hung_up_code);
  driver_.end(done);
  console_ = std::make_unique<Console>(Size{});  // Frees the screen's memory.
  if (!exit_code_) exit_code_ = hung_up_code;
  if (std::exchange(closed_, true) || !started()) return;
  for (Observer* observer : observers_) observer->on_closed(id());
}

void Shell::receive() {
  if (driver_.process() != nullptr) receive(tty().take_turn());
}

void Shell::receive(std::size_t limit) {
  driver_.receive(limit);
  handle_events();
}

Time Shell::advance(Time now, bool asked) {
  Time wake = attend_console(now, asked);
  if (now >= timeout_.deadline()) {
    running_->notices.emplace_back(notice::TimedOut{timeout_.limit()});
    stop(CommandStatus::timed_out);
  }
  wake = std::min(wake, driver_.advance(now));
  handle_events();
  return std::min(wake, timeout_.deadline());
}

Time Shell::attend_console(Time now, bool asked) {
  if (driver_.process() == nullptr || (started_ && !running_)) return Time::max();
  const Time wake = console_->advance(tty(), now);
  asked = !started_ || (asked && running_->begun && !stopping());
  if (now >= console_->next_sample(asked)) sample(now);
  // Nobody can answer a start-up file that asks on the terminal. End-of-file says no, as a line or as a key.
  if (!started_ && console_->wait()) console_->type({"\4"}, now);
  return std::min(wake, console_->next_sample(asked));
}

void Shell::sample(Time now) {
  const auto seen = console_->sample(*driver_.process());
  receive(ShellDriver::all_output);
  if (running_ || !started_) console_->judge(seen, tty(), now);
}

void Shell::refresh() {
  if (!running_ || !running_->begun) return;
  driver_.look_up_directory();
  // All but a blocked read must be seen twice.
  for (int look = 0; look < 2 && running_ && !stopping(); ++look) {
    sample(loop_.now());
    if (console_->wait()) break;
  }
}

CommandResult Shell::report(Command* command, bool with_screen) {
  if (running_) driver_.look_up_directory();
  CommandResult result{.shell_id = id(),
                       .shell_type = std::string(driver_.spec().dialect->name()),
                       .status = exit_code_ ? CommandStatus::crashed : CommandStatus::completed,
                       .shell_status = status(),
                       .directory = directory(),
                       .notices = take_notices()};
  if (command != nullptr) {
    result.command_id = command->id;
    const Time until = command->end ? command->end->at : loop_.now();
    result.duration = until - command->submitted.value_or(until);
    move_notices(command->notices, result.notices);
    if (command->end) {
      result.status = command->end->status;
      const bool has_code =
          result.status == CommandStatus::completed || result.status == CommandStatus::crashed;
      if (has_code) result.exit_code = command->end->exit_code;
      command->end_reported = true;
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
  if (status() == ShellStatus::waiting_for_input) {
    result.status = CommandStatus::waiting_for_input;
    result.prompt = console_->terminal().cursor_line();
    result.secret = console_->wait()->secret;
    if (!console_->wait()->certain) result.notices.emplace_back(notice::MayBeWorking{});
    console_->report_wait();
    lift_timeout();
  } else if (const auto pending = console_->pending_input(tty())) {
    result.notices.emplace_back(notice::InputPending{pending});
  }
}

void Shell::note_job_output(const Command* reported, std::vector<Notice>& notices) {
  for (const int number : std::exchange(with_job_output_, {})) {
    const auto output = store_.find(number);
    const bool being_read = reported != nullptr && reported->id == number;
    if (!being_read && output && output->has_unread()) notices.emplace_back(notice::JobOutput{number});
  }
}

void Shell::announce(std::vector<Announcement>& announcements) {
  for (const auto& command : commands_) {
    if (command->end && !command->end_reported && !std::exchange(command->end_announced, true))
      announcements.push_back({id(), command->id, command->end->status, command->end->exit_code});
  }
}

ShellInfo Shell::info() const {
  return {.id = id(),
          .name = name(),
          .type = std::string(driver_.spec().dialect->name()),
          .status = status(),
          .directory = directory(),
          .pid = pid_,
          .idle = running_ ? Duration() : loop_.now() - touched_,
          .command = running_ ? std::optional(running_->text) : std::nullopt,
          .size = driver_.spec().size};
}

ShellStatus Shell::status() const {
  if (exit_code_) return ShellStatus::crashed;
  if (!running_) return started() ? ShellStatus::idle : ShellStatus::busy;
  return running_->begun && !stopping() && console_->wait() ? ShellStatus::waiting_for_input
                                                            : ShellStatus::busy;
}

Outcome<std::shared_ptr<Command>> Shell::command(std::optional<int> id) const {
  if (!id) return commands_.empty() ? nullptr : commands_.back();
  if (!store_.find(*id))
    return error::UnknownCommand{*id, store_.oldest(), commands_.empty() ? 0 : commands_.back()->id};
  return commands_.at(*id - commands_.front()->id);
}

bool Shell::has_unread_result() const {
  return std::ranges::any_of(
      commands_, [](const auto& command) { return !command->end_reported || command->output->has_unread(); });
}

bool Shell::has_jobs() const {
  return driver_.process() != nullptr && !commands_.empty() && driver_.process()->tree().has_jobs();
}

bool Shell::hides_input() const {
  return running_ && tty().modes().value_or(TerminalModes{}).hides_input();
}

void Shell::handle_events() {
  for (const DriverEvent& event : driver_.take_events())
    std::visit([this](const auto& each) { handle(each); }, event);
}

void Shell::handle(const event::Started& started) {
  started_ = true;
  pid_ = driver_.process()->tree().pid();
  console_->end_command(tty());
  console_->show("\033[H\033[2J", loop_.now());
  if (started.without_rc) notices_.emplace_back(notice::StartedWithoutRc{});
  if (running_) submit();
  touch();
  for (Observer* observer : observers_) observer->on_opened(info());
}

void Shell::handle(const event::Began& /*began*/) {
  printing_ = running_;
  running_->begun = true;
  console_->begin_command(loop_.now());
  for (Observer* observer : observers_) observer->on_command(id(), running_->text);
}

void Shell::handle(const event::Printed& printed) {
  const auto [shown, cursor_row] = console_->show(printed.bytes, loop_.now());
  if (!printing_) return;
  printing_->output->write(shown);
  if (cursor_row) printing_->output->align(*cursor_row);
  if (printing_->end) with_job_output_.insert(printing_->id);
  forget_dropped();
  for (Observer* observer : observers_) observer->on_output(id(), shown);
}

void Shell::handle(const event::Finished& finished) {
  finish(running_->stopped_as.value_or(CommandStatus::completed), finished.exit_code);
}

void Shell::handle(const event::Refused& refused) {
  if (running_) running_->refusal = refused.error;
  if (!started()) start_failure_ = refused.error;
  finish(CommandStatus::completed, 1);
}

void Shell::handle(const event::Noticed& noticed) {
  running_->notices.push_back(noticed.notice);
}

void Shell::handle(const event::Exited& exited) {
  exit_code_ = exited.exit_code;
  finish(CommandStatus::crashed, exited.exit_code);
  driver_.end({});
  touch();
}

void Shell::submit() {
  running_->submitted = loop_.now();
  timeout_.start(loop_.now());
}

/// Drops the commands that the store has dropped, so that their spool files are deleted.
void Shell::forget_dropped() {
  while (commands_.front()->id < store_.oldest()) commands_.pop_front();
}

void Shell::finish(CommandStatus status, int exit_code) {
  if (!running_) return;
  if (std::string held = console_->stop_hiding(); !held.empty()) handle(event::Printed{std::move(held)});
  timeout_ = {};
  const auto command = std::exchange(running_, nullptr);
  command->end = {status, exit_code, loop_.now()};
  std::string().swap(command->text);
  command->output->finish();
  forget_dropped();
  touch();
  if (!command->begun) return;

  if (const auto unread = console_->end_command(tty())) {
    command->notices.emplace_back(notice::InputDiscarded{unread});
  }
  for (Observer* observer : observers_) observer->on_finished(id(), status, exit_code);
}

}  // namespace shell_registry
