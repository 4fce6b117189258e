#include "shell_registry/driver/shell_driver.hpp"

#include <algorithm>
#include <cassert>
#include <random>
#include <system_error>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// A step that takes longer has the recovery line queued behind it, in case its end mark never comes.
constexpr Duration recover_after = std::chrono::milliseconds(20);
constexpr Duration first_recovery_repeat = std::chrono::milliseconds(200);
/// A step that has not begun is behind the previous one's prompt hooks, which get this long to finish.
constexpr Duration hook_grace = std::chrono::seconds(1);
constexpr int max_attempts = 3;
constexpr int interrupted_code = 130;

/// Digits only, since a terminal can be set to change the case of letters.
std::string make_nonce() {
  std::random_device random;
  return "7" + std::to_string(std::uniform_int_distribution<std::uint64_t>()(random));
}

int take_number(std::string_view& fields) {
  return base::parse_number<int>(base::take_until(fields, ';')).value_or(-1);
}

}  // namespace

ShellDriver::ShellDriver(Machine& machine, const EventLoop& loop, ShellSpec spec)
    : machine_(machine), loop_(loop), spec_(std::move(spec)), directory_(spec_.directory) {
  launch();
}

void ShellDriver::enter(State next) {
  assert(may_follow(state_, next));
  state_ = next;
}

bool ShellDriver::has_step() const {
  return state_ == State::sent || state_ == State::running || state_ == State::stopping;
}

bool ShellDriver::starting() const {
  return state_ == State::loading || (has_step() && step_.kind == Step::Kind::setup);
}

void ShellDriver::launch() {
  const std::string nonce = make_nonce();
  scanner_ = MarkScanner(nonce);
  process_ = machine_.spawn(launch_for(spec_, load_rc_));
  process_->control().send(spec_.dialect->start({nonce, process_->tty().path(), load_rc_}));
  start_deadline_ = loop_.now() + spec_.startup_timeout;
  enter(State::loading);
}

void ShellDriver::fail_to_start(const std::string& cause) {
  end({});
  if (!std::exchange(load_rc_, false)) {
    events_.emplace_back(event::Refused{error::NoIntegration{spec_.program, cause}});
    return;
  }
  try {
    launch();
  } catch (const std::system_error& failure) {
    events_.emplace_back(event::Refused{error::NoIntegration{spec_.program, failure.what()}});
  }
}

void ShellDriver::end(const std::function<void()>& done) {
  enter(State::ended);
  if (process_) return machine_.end(std::move(process_), done);
  if (done) done();
}

void ShellDriver::run(std::string command, const std::optional<std::string>& directory) {
  assert(unsent_.empty());
  if (directory) {
    unsent_.push_back(
        {Step::Kind::change_directory, spec_.dialect->change_directory(*directory), *directory});
  }
  unsent_.push_back({Step::Kind::command, std::move(command)});
}

void ShellDriver::stop() {
  if (!unsent_.empty()) {
    unsent_.clear();
    events_.emplace_back(event::Finished{interrupted_code});
  } else if (has_step() && !stopping() && step_.kind == Step::Kind::command) {
    if (!step_.begun) process_->control().empty_command_file();
    escalation_.emplace(loop_.now() + (step_.begun ? Duration() : hook_grace));
    enter(State::stopping);
  }
}

void ShellDriver::receive(std::size_t limit) {
  for (std::size_t total = 0; process_ && total < limit;) {
    const std::string_view bytes = process_->tty().read();
    if (bytes.empty()) return;
    scanner_.feed(bytes, *this);
    total += bytes.size();
  }
}

Time ShellDriver::advance(Time now) {
  if (state_ == State::ended) return Time::max();
  if (const auto exit_code = process_->exit_code()) {
    receive(all_output);
    scanner_.flush(*this);
    if (starting()) {
      fail_to_start("it exited with code " + std::to_string(*exit_code));
    } else {
      enter(State::ended);
      events_.emplace_back(event::Exited{*exit_code});
    }
    return now;
  }
  if (starting() && now >= start_deadline_) {
    fail_to_start("it did not answer in time");
    return now;
  }

  const Time wake = stopping() ? escalate(now) : Time::max();
  if (state_ == State::ready && !unsent_.empty()) {
    send(std::move(unsent_.front()));
    unsent_.pop_front();
  }
  return std::min({wake, recover(now), starting() ? start_deadline_ : Time::max()});
}

void ShellDriver::send(Step step) {
  // Only a command switches tracing on again. Our own steps must print nothing.
  const std::string text =
      spec_.dialect->command_file(step.text, step.kind == Step::Kind::command ? options_ : "");
  step.number = step_.number + 1;
  ++step.attempts;
  step.recover_at = loop_.now() + recover_after;
  step.recover_again_after = first_recovery_repeat;
  step_ = std::move(step);
  enter(State::sent);

  const bool after_stop = std::exchange(escalation_, std::nullopt).has_value();
  process_->tty().reset();
  process_->tree().begin_command();
  const auto file = process_->control().write_command_file(text);
  process_->control().send(
      spec_.dialect->run({step_.number, process_->tty().path(), file, text, after_stop}));
}

Time ShellDriver::recover(Time now) {
  if (!has_step()) return Time::max();
  if (now >= step_.recover_at) {
    process_->control().send(spec_.dialect->recover(step_.number));
    // zsh discards pending input when a late SIGINT arrives, so repeat the line until the step has begun.
    step_.recover_at = step_.begun ? Time::max() : now + step_.recover_again_after;
    step_.recover_again_after *= 2;
  }
  return step_.recover_at;
}

void ShellDriver::finish_step(int exit_code) {
  enter(State::ready);
  // A late signal can make the shell drop a line unread. Nothing of it ran, so it can be sent again.
  if (!step_.begun && step_.attempts < max_attempts) return send(std::move(step_));
  std::string().swap(step_.text);

  switch (step_.kind) {
    case Step::Kind::setup:
      process_->tree().finish_startup();
      events_.emplace_back(event::Started{.without_rc = load_rc_ != spec_.load_rc});
      break;
    case Step::Kind::change_directory:
      if (exit_code == 0 || unsent_.empty()) break;
      unsent_.clear();
      events_.emplace_back(event::Refused{error::BadDirectory{step_.target, "The shell could not enter it"}});
      break;
    case Step::Kind::command:
      if (step_.begun) {
        events_.emplace_back(event::Finished{exit_code});
      } else {
        events_.emplace_back(event::Refused{error::Failed{"The shell no longer takes commands."}});
      }
  }
}

Time ShellDriver::escalate(Time now) {
  using enum Escalation::Progress;
  const auto progress = escalation_->advance(process_->tree(), now);
  if (progress == alerted || progress == alerted_again) {
    const auto keys = spec_.dialect->interrupt_keys();
    if (!keys.empty() && !process_->tty().modes().value_or(TerminalModes{}).canonical) {
      // Not with the first alert: if the read ended before the shell had acted on it, the line would go on.
      if (progress == alerted_again) process_->tty().type(keys);
    } else if (step_.recover_at == Time::max()) {
      // The command may have left the terminal in a state that holds marks back.
      process_->tty().reset();
    }
    step_.recover_at = now + recover_after;
  }
  if (progress == shell_killed) events_.emplace_back(event::Noticed{notice::ShellKilled{}});
  if (progress != done && progress != stuck) return escalation_->due();

  if (!escalation_->beyond_reach().empty())
    events_.emplace_back(event::Noticed{notice::Unstoppable{escalation_->beyond_reach()}});
  if (progress == done) {
    receive(all_output);
    events_.emplace_back(event::Finished{interrupted_code});
  }
  enter(progress == done ? State::ready : State::running);
  return Time::max();
}

void ShellDriver::look_up_directory() {
  if (process_ && !starting()) directory_ = process_->tree().directory(directory_).value_or(directory_);
}

void ShellDriver::on_text(std::string_view bytes) {
  if (drop_line_break_) bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
  if (bytes.empty()) return;
  drop_line_break_ = false;
  events_.emplace_back(event::Printed{std::string(bytes)});
}

void ShellDriver::on_mark(std::string_view payload) {
  const std::string_view kind = base::take_until(payload, ';');
  if (kind == "S" && state_ == State::loading) return send({Step::Kind::setup, setup_text(spec_, payload)});
  if (!has_step() || (stopping() && escalation_->answered())) return;
  if (kind == "A") {
    drop_line_break_ = true;
    step_.recover_at = loop_.now() + recover_after;
  }
  if (take_number(payload) != step_.number) return;
  if (kind == "B" && !step_.begun) on_begin_mark();
  if (kind == "E") on_end_mark(payload);
}

void ShellDriver::on_begin_mark() {
  step_.begun = true;
  if (state_ == State::sent) enter(State::running);
  if (step_.kind != Step::Kind::command) return;
  drop_line_break_ = false;
  // The hooks are over, so the stop need not wait for them any longer.
  if (stopping()) escalation_.emplace(loop_.now());
  events_.emplace_back(event::Began{});
}

void ShellDriver::on_end_mark(std::string_view fields) {
  // A Ctrl-C may still be on its way to the shell, which answers one with a line break.
  drop_line_break_ = stopping();
  const int exit_code = take_number(fields);
  const std::string_view options = base::take_until(fields, ';');
  if (step_.kind == Step::Kind::command && step_.begun) options_ = options;
  if (fields != directory_) {
    if (!fields.empty()) directory_ = fields;
    directory_ = process_->tree().directory(directory_).value_or(directory_);
  }
  if (stopping()) return escalation_->on_answer(loop_.now());
  finish_step(exit_code);
}

}  // namespace shell_registry
