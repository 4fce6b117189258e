#include "shell_registry/core/shell.hpp"

#include <algorithm>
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
    : host_(host),
      observers_(observers),
      console_(std::make_unique<Console>(spec.size)),
      store_([&host, id = spec.id] { return host.private_folder(id); }, config.max_spool_bytes, spec.size),
      driver_(host, std::move(spec), *this),
      pid_(driver_.pty()->pid()),
      touched_(host.now()) {
  console_->begin_command(touched_);
}

std::shared_ptr<Command> Shell::run(std::string text, const std::optional<std::string>& directory,
                                    std::optional<Duration> timeout) {
  const int number = commands_.empty() ? 1 : commands_.back()->id + 1;
  running_ = std::make_shared<Command>(Command{.id = number,
                                               .text = text,
                                               .output = store_.begin(number),
                                               .directory_before = this->directory(),
                                               .timeout = timeout});
  if (started()) running_->submitted = host_.now();
  commands_.push_back(running_);
  driver_.run(std::move(text), directory == this->directory() ? std::nullopt : directory);
  return running_;
}

std::optional<Error> Shell::send(InputRequest& request) {
  const bool unechoed = hides_input();
  std::vector<std::string> pieces{request.text};
  for (const Key& key : request.keys) pieces.push_back(console_->terminal().encode(key));
  std::string typed;
  for (const std::string& piece : pieces) typed += piece;

  if (!console_->type(std::move(pieces), host_.now())) {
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
  // Somebody is at the keyboard, and would not thank us for stopping it.
  running_->timeout.reset();
  return console_->type({std::string(bytes)}, host_.now());
}

void Shell::stop(CommandStatus as) {
  if (!running_) return;
  if (!running_->stopped_as) running_->stopped_as = as;
  running_->timeout.reset();
  driver_.stop(host_.now());
}

void Shell::close(const std::function<void()>& done) {
  if (Pty* pty = driver_.pty()) pty->drain();
  finish(CommandStatus::interrupted, hung_up_code);
  driver_.end(done);
  console_ = std::make_unique<Console>(Size{});  // One that has shown nothing takes no memory.
  if (!exit_code_) exit_code_ = hung_up_code;
  if (std::exchange(closed_, true) || !started()) return;
  for (Observer* observer : observers_) observer->on_closed(id());
}

Time Shell::advance(Time now, bool asked) {
  Time wake = Time::max();
  if (driver_.pty() != nullptr && (running_ || !started())) {
    wake = console_->advance(*driver_.pty(), now, !started() || (asked && running_->begun && !stopping()));
    if (!started()) decline_questions();
  }
  if (running_ && running_->timeout && running_->submitted) {
    const Time deadline = *running_->submitted + *running_->timeout;
    if (now >= deadline) {
      running_->notices.emplace_back(notice::TimedOut{*running_->timeout});
      stop(CommandStatus::timed_out);
    } else {
      wake = std::min(wake, deadline);
    }
  }
  return std::min(wake, driver_.advance(now));
}

/// Nobody can answer a start-up file that asks on the terminal. End-of-file says no, as a line or as a key.
void Shell::decline_questions() {
  if (console_->wait()) console_->type({"\4"}, host_.now());
}

void Shell::look() {
  if (!running_ || !running_->begun) return;
  driver_.look_up_directory();
  if (!stopping()) console_->confirm(*driver_.pty(), host_.now());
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
    const Time until = command->end ? command->end->at : host_.now();
    result.duration = until - command->submitted.value_or(until);
    move_notices(command->notices, result.notices);
    if (command->end) {
      result.status = command->end->status;
      const bool has_code =
          result.status == CommandStatus::completed || result.status == CommandStatus::crashed;
      if (has_code) result.exit_code = command->end->exit_code;
      command->end_reported = true;
    } else {
      describe_running(*command, result);
    }
  }
  if (with_screen && !result.screen) result.screen = console_->terminal().text();
  note_job_output(command, result.notices);
  if (const auto dropped = store_.take_dropped())
    result.notices.emplace_back(notice::OlderOutputDropped{dropped});
  touch();
  return result;
}

void Shell::describe_running(Command& command, CommandResult& result) {
  result.status = CommandStatus::running;
  if (console_->terminal().full_screen()) result.screen = console_->terminal().text();
  if (status() == ShellStatus::waiting_for_input) {
    result.status = CommandStatus::waiting_for_input;
    result.prompt = console_->terminal().cursor_line();
    result.secret = console_->wait()->secret;
    if (!console_->wait()->certain) result.notices.emplace_back(notice::MayBeWorking{});
    console_->report_wait();
    command.timeout.reset();
  } else if (const auto pending = console_->pending_input(*driver_.pty())) {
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

ShellInfo Shell::info() const {
  return {.id = id(),
          .name = name(),
          .type = std::string(driver_.spec().dialect->name()),
          .status = status(),
          .directory = directory(),
          .pid = pid_,
          .idle = running_ ? Duration() : host_.now() - touched_,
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
  return driver_.pty() != nullptr && !commands_.empty() && driver_.pty()->has_jobs();
}

bool Shell::hides_input() const {
  if (!running_) return false;
  const TerminalModes modes = driver_.pty()->modes();
  return modes.canonical && !modes.echo;
}

void Shell::on_started(bool without_rc) {
  pid_ = driver_.pty()->pid();
  console_->end_command(*driver_.pty());
  console_->show("\033[H\033[2J", host_.now());
  if (without_rc) notices_.emplace_back(notice::StartedWithoutRc{});
  if (running_) running_->submitted = host_.now();
  touch();
  for (Observer* observer : observers_) observer->on_opened(info());
}

void Shell::on_began() {
  printing_ = running_;
  running_->begun = true;
  console_->begin_command(host_.now());
  for (Observer* observer : observers_) observer->on_command(id(), running_->text);
}

void Shell::on_output(std::string_view bytes) {
  const auto [shown, cursor_row] = console_->show(bytes, host_.now());
  if (!printing_) return;
  printing_->output->write(shown);
  if (cursor_row) printing_->output->align(*cursor_row);
  if (printing_->end) with_job_output_.insert(printing_->id);
  forget_dropped();
  for (Observer* observer : observers_) observer->on_output(id(), shown);
}

void Shell::on_finished(int exit_code) {
  finish(running_->stopped_as.value_or(CommandStatus::completed), exit_code);
}

void Shell::on_refused(Error error) {
  if (running_) running_->refusal = error;
  if (!started()) start_failure_ = std::move(error);
  finish(CommandStatus::completed, 1);
}

void Shell::on_notice(Notice notice) {
  running_->notices.push_back(std::move(notice));
}

void Shell::on_exited(int exit_code) {
  exit_code_ = exit_code;
  finish(CommandStatus::crashed, exit_code);
  driver_.end({});
  touch();
}

/// A command that we held on to would keep its file.
void Shell::forget_dropped() {
  while (commands_.front()->id < store_.oldest()) commands_.pop_front();
}

void Shell::finish(CommandStatus status, int exit_code) {
  if (!running_) return;
  if (const std::string held = console_->stop_hiding(); !held.empty()) on_output(held);
  const auto command = std::exchange(running_, nullptr);
  command->end = {status, exit_code, host_.now()};
  std::string().swap(command->text);
  command->output->finish();
  forget_dropped();
  touch();
  if (!command->begun) return;

  if (const auto unread = console_->end_command(*driver_.pty())) {
    command->notices.emplace_back(notice::InputDiscarded{unread});
  }
  for (Observer* observer : observers_) observer->on_finished(id(), status, exit_code);
}

}  // namespace shell_registry
