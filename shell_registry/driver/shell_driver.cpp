#include "shell_registry/driver/shell_driver.hpp"

#include <algorithm>
#include <cassert>
#include <system_error>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// A step that takes longer has the recovery line queued behind it, in case its end mark never comes.
constexpr Duration recover_after = std::chrono::milliseconds(20);
constexpr Duration first_recovery_repeat = std::chrono::milliseconds(200);
constexpr Duration last_recovery_repeat = std::chrono::minutes(1);
/// How long a result waits for the command's process substitutions, and how often they are looked at.
constexpr Duration substitution_wait = std::chrono::milliseconds(200);
constexpr Duration substitution_poll = std::chrono::microseconds(500);
/// The EXIT trap of a command that was stopped has the grace, or this if it is longer.
constexpr Duration stopped_trap_limit = std::chrono::seconds(5);
constexpr int max_attempts = 3;

using Cause = error::NoIntegration::Cause;

int take_number(std::string_view& fields) {
  return base::parse_number<int>(base::take_until(fields, ';')).value_or(-1);
}

}  // namespace

ShellDriver::ShellDriver(Machine& machine, const EventLoop& loop, ShellSpec spec, TextPool& pool)
    : machine_(machine),
      loop_(loop),
      spec_(std::move(spec)),
      plan_(spec_, pool, events_),
      directory_(spec_.directory) {
  launch();
}

void ShellDriver::become(State next) {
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
  const bool load_rc = rc_ != Rc::skipped;
  process_ = machine_.spawn(launch_for(spec_, load_rc));
  process_->control().send(
      spec_.dialect->start({nonce, process_->tty().path(), load_rc, rc_ == Rc::interactive}));
  start_deadline_ = loop_.now() + spec_.startup_timeout;
  become(State::loading);
}

void ShellDriver::fail_to_start(error::NoIntegration cause) {
  become(State::ended);
  output_ = {};
  machine_.end(std::move(process_), {}, [] {});
  try {
    if (choose_next_attempt(std::exchange(old_version_, std::nullopt).has_value())) return launch();
    events_.emplace_back(event::Refused{std::move(cause)});
  } catch (const std::system_error& failure) {
    events_.emplace_back(event::Refused{error::NoIntegration{spec_.program, Cause::system, failure.what()}});
  }
  plan_.on_shell_ended(nullptr, nullptr);
}

/// False if there is nothing left to try.
bool ShellDriver::choose_next_attempt(bool too_old) {
  if (!too_old)
    return std::exchange(rc_, rc_ == Rc::cut_short ? Rc::interactive : Rc::skipped) != Rc::skipped;
  if (spec_.fallbacks.empty()) return false;
  spec_.program = spec_.fallbacks.front().path;
  spec_.dialect = spec_.fallbacks.front().dialect;
  spec_.fallbacks.erase(spec_.fallbacks.begin());
  return true;
}

error::NoIntegration ShellDriver::cause_of_early_exit(int exit_code) const {
  const std::string name = std::string(spec_.dialect->name()) + ' ';
  const std::string oldest(spec_.dialect->oldest_version());
  // fish before 3.3 refuses our arguments, and so never tells its version.
  return {spec_.program, old_version_ ? Cause::too_old : Cause::exited,
          old_version_ ? name + *old_version_ : std::to_string(exit_code),
          oldest.empty() ? "" : name + oldest};
}

void ShellDriver::end(const std::function<void()>& done, std::optional<Duration> time_to_exit) {
  const bool runs_command = has_step() && !step_.internal();
  const bool may_have_trap =
      plan_.may_have_exit_trap() || (runs_command && Dialect::may_set_exit_trap(step_.text));
  if (state_ != State::ended && (time_to_exit || may_have_trap)) {
    // Tell the shell to exit by itself, since a signal that finds zsh inside one of our functions would end
    // it without its EXIT trap.
    process_->control().send(spec_.dialect->leave());
    if (!time_to_exit && !runs_command) time_to_exit = spec_.grace;
  }
  if (state_ != State::ended) plan_.on_shell_ended(nullptr, nullptr);
  become(State::ended);
  output_ = {};
  stop_asked_ = false;
  if (process_) {
    const auto when_gone = std::make_shared<std::function<void()>>([] {});
    when_gone_ = when_gone;
    machine_.end(std::move(process_), time_to_exit.value_or(Duration()), [when_gone] { (*when_gone)(); });
  }
  if (!done) return;
  if (when_gone_.expired()) return done();
  *when_gone_.lock() = done;
}

void ShellDriver::run(CommandOrder order, Duration hook_timeout) {
  // Skip the `cd` if the shell is there already. The kernel must confirm that, since the name may have passed
  // to another folder.
  if (order.directory == directory_ && (starting() || process_->tree().directory(directory_) == directory_))
    order.directory.reset();
  plan_.add_command(std::move(order));
  wanted_at_ = loop_.now();
  hook_timeout_ = std::max(hook_timeout, spec_.startup_timeout);
}

bool ShellDriver::stop() {
  const bool unsent = plan_.has_command();
  const bool in_flight = has_step() && step_.kind >= Step::Kind::change_directory;
  if (!unsent && !in_flight) return stop_asked_;
  plan_.drop_command();
  if (!in_flight) {
    events_.emplace_back(event::Finished{interrupted_code});
    return true;
  }
  stop_asked_ = true;
  if (state_ != State::stopping) begin_stopping();
  return true;
}

OutputReader::Piece ShellDriver::peek() {
  // What a command writes to the pipe must not be seen before its begin mark.
  return process_ ? output_.peek(*process_, state_ != State::sent) : OutputReader::Piece();
}

void ShellDriver::consume(std::size_t count) {
  const auto [bytes, piped] = output_.take(count);
  if (!piped) return scanner_.feed(bytes, *this);
  events_.emplace_back(event::Piped{bytes});
}

Time ShellDriver::advance(Time now) {
  if (state_ == State::ended) return Time::max();
  pass_on_sandbox_notes();
  if (const auto exit_code = process_->exit_code()) return handle_exit(*exit_code, now);
  if (starting() && now >= start_deadline_) {
    fail_to_start({spec_.program, Cause::no_answer});
    return now;
  }

  Time wake = starting() ? start_deadline_ : limit_step(now);
  if (state_ == State::stopping) wake = escalate(now);
  if (state_ == State::draining) wake = drain(now);
  // A turn of the loop passes first, so that the reply to a command goes out before what follows it up.
  if (state_ == State::ready && std::exchange(reply_first_, false)) return now;
  if (auto step = state_ == State::ready ? plan_.take(*process_, now) : std::nullopt) {
    send(std::move(*step));
    wake = limit_step(now);
  }
  if (state_ == State::ready) wake = std::min(wake, plan_.waits_until());
  return std::min(wake, recover(now));
}

Time ShellDriver::handle_exit(int exit_code, Time now) {
  if (!output_.catch_up()) return now;
  on_exit(exit_code);
  return now;
}

void ShellDriver::on_exit(int exit_code) {
  scanner_.flush(*this);
  if (starting()) return fail_to_start(cause_of_early_exit(exit_code));
  end_step_in_sandbox();
  plan_.on_shell_ended(state_ == State::ready ? nullptr : &step_, &process_->control());
  become(State::ended);
  events_.emplace_back(event::Exited{exit_code});
}

void ShellDriver::send(Step step) {
  step.number = step_.number + 1;
  step.sent = loop_.now();
  step.recover_at = step.sent + recover_after;
  step.recover_again_after = first_recovery_repeat;
  if (++step.attempts == 1 && step.is_ordered()) events_.emplace_back(event::Submitted{});
  step_ = std::move(step);
  become(State::sent);

  ControlChannel& control = process_->control();
  process_->tty().reset();
  process_->tree().begin_command();
  if (!step_.internal() && step_.text.find("nohup ") != std::string::npos) process_->tree().expect_nohup();
  if (ShellSandbox* sandbox = process_->sandbox(); sandbox != nullptr && step_.may_run_callers_code())
    sandbox->begin_command(step_.internal() ? "" : std::string_view(step_.text));
  const Dialect& dialect = *spec_.dialect;
  Dialect::Run run{.step = step_.number,
                   .terminal = process_->tty().path(),
                   .text = step_.text,
                   .status = plan_.status(),
                   .internal = step_.internal(),
                   .leaves_shell_unchanged = step_.leaves_shell_unchanged,
                   .pipe = step_.pipe,
                   .state_file = step_.may_change_state ? control.state_file() : std::nullopt,
                   .after_stop = std::exchange(escalation_, std::nullopt).has_value()};
  if (step_.by_file() && dialect.needs_file(run))
    run.file = control.write_command_file(dialect.file_for(step_.text));
  control.send(dialect.run(run));
}

Time ShellDriver::recover(Time now) {
  if (!has_step() || !process_->control().awaits_line().value_or(true)) return Time::max();
  if (now >= step_.recover_at) {
    if (has_lost_begin_mark()) on_begin_mark();
    process_->control().send(spec_.dialect->recover(step_.number));
    // zsh discards pending input when a late SIGINT arrives, so repeat the line until the step has begun.
    step_.recover_at = step_.begun ? Time::max() : now + step_.recover_again_after;
    step_.recover_again_after = std::min(2 * step_.recover_again_after, last_recovery_repeat);
  }
  return step_.recover_at;
}

/// A program that flushes its terminal as it starts, as tmux does, discards the mark if the kernel has yet to
/// pass that on. The command's processes then show that it has begun.
bool ShellDriver::has_lost_begin_mark() {
  return state_ == State::sent && step_.kind == Step::Kind::command && peek().bytes.empty() &&
         !process_->tree().jobs_left().empty();
}

std::optional<Time> ShellDriver::held_up_since() const {
  const bool wanted = plan_.has_command() || plan_.restoring();
  return has_step() && step_.internal() && wanted ? std::optional(step_.sent) : std::nullopt;
}

/// Stops a step that has no timeout of its own, but must not go on for ever.
Time ShellDriver::limit_step(Time now) {
  if (state_ != State::sent && state_ != State::running) return Time::max();
  Time limit = Time::max();
  if (held_up_since()) limit = std::max(step_.sent, wanted_at_) + hook_timeout_;
  // Another shell may be waiting for the state.
  if (step_.kind == Step::Kind::save_state) limit = step_.sent + spec_.startup_timeout;
  if (step_.kind == Step::Kind::exit_trap && stop_asked_)
    limit = step_.sent + std::max(spec_.grace, stopped_trap_limit);
  if (now >= limit) begin_stopping();
  return limit;
}

void ShellDriver::begin_stopping() {
  escalation_.emplace(loop_.now(), spec_.grace);
  become(State::stopping);
  // zsh prints a line break when its child dies of Ctrl-C, and may do so before it heeds the alert.
  drop_line_break_ |= at_line_start_;
}

Time ShellDriver::escalate(Time now) {
  using enum Escalation::Progress;
  if (now < escalation_->due()) return escalation_->due();
  const auto progress =
      escalation_->advance(process_->tree(), now, output_.catch_up() || peek().bytes.empty());
  if (progress == alerted || progress == alerted_again) {
    const auto keys = spec_.dialect->interrupt_keys();
    if (!keys.empty() && !process_->tty().modes().value_or(TerminalModes{}).canonical) {
      // Type no keys with the first alert. If they ended the read before the shell had acted on the alert,
      // the command would go on.
      if (progress == alerted_again) process_->tty().type(keys);
    } else if (step_.recover_at == Time::max()) {
      // The command may have left the terminal in a state that holds marks back.
      process_->tty().reset();
    }
    step_.recover_at = now + recover_after;
  }
  if (progress == shell_killed) events_.emplace_back(event::Noted{note::ShellKilled{}});
  if (progress != done && progress != stuck) return escalation_->due();

  // Internal steps are retried, so report an unstoppable process only once.
  if (!escalation_->beyond_reach().empty() && !(std::exchange(step_.was_stuck, true) && step_.internal()))
    events_.emplace_back(
        event::Noted{note::Unstoppable{escalation_->beyond_reach(), spec_.place.has_value()}});
  if (progress == done) {
    begin_draining();
  } else {
    become(State::running);
    stop_asked_ = false;
    wanted_at_ = now;
  }
  return now;
}

void ShellDriver::begin_draining() {
  const bool waits = state_ == State::running && process_->tree().has_pending_output();
  become(State::draining);
  if (waits) drain_until_ = loop_.now() + substitution_wait;
  output_.forget_catching_up();
  if (!waits) output_.catch_up();
}

Time ShellDriver::drain(Time now) {
  if (drain_until_) {
    const bool pending = process_->tree().has_pending_output();
    if (pending && now < *drain_until_)
      return now + substitution_poll + (now + substitution_wait - *drain_until_) / 8;
    if (pending) events_.emplace_back(event::Noted{note::OutputPending{}});
    drain_until_.reset();
  }
  if (output_.catch_up()) finish_step();
  return now;
}

void ShellDriver::finish_step() {
  const bool stopped = escalation_.has_value();
  become(State::ready);
  end_step_in_sandbox();
  // A late signal can make the shell drop a line unread. Nothing of it ran, so it can be sent again.
  if (!step_.begun && !stopped && step_.attempts < max_attempts) return send(std::move(step_));
  std::string().swap(step_.text);

  if (step_.kind == Step::Kind::setup) {
    process_->tree().finish_startup();
    events_.emplace_back(event::Started{.without_rc = spec_.load_rc && rc_ == Rc::skipped,
                                        .in_directory = step_.exit_code == 0});
  }
  if (step_.is_ordered() && !step_.begun && !stopped) {
    events_.emplace_back(event::Refused{step_.pipe ? Error(error::NoPipe{}) : error::CommandLost{}});
    return;
  }
  plan_.on_end(step_, stopped, directory_, process_->control());
  if (step_.kind == Step::Kind::change_directory && stop_asked_)
    events_.emplace_back(event::Finished{interrupted_code});
  if (!events_.empty() && std::holds_alternative<event::Finished>(events_.back())) {
    stop_asked_ = false;
    reply_first_ = true;
  }
}

void ShellDriver::end_step_in_sandbox() {
  if (ShellSandbox* sandbox = process_->sandbox()) sandbox->end_command();
  pass_on_sandbox_notes();
}

void ShellDriver::pass_on_sandbox_notes() {
  ShellSandbox* sandbox = process_->sandbox();
  if (sandbox == nullptr) return;
  for (Note& note : sandbox->take_notes()) events_.emplace_back(event::Noted{std::move(note)});
}

void ShellDriver::look_up_directory() {
  if (process_ && !starting()) directory_ = process_->tree().directory(directory_).value_or(directory_);
}

void ShellDriver::on_text(std::string_view bytes) {
  if (drop_line_break_) bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
  if (bytes.empty()) return;
  drop_line_break_ = false;
  at_line_start_ = bytes.ends_with('\n');
  events_.emplace_back(event::Printed{std::string(bytes)});
}

void ShellDriver::on_mark(std::string_view payload) {
  const std::string_view kind = base::take_until(payload, ';');
  if (kind == "O" && state_ == State::loading) old_version_ = payload;
  if (kind == "U" && state_ == State::loading && rc_ == Rc::usual) rc_ = Rc::cut_short;
  if (kind == "S" && state_ == State::loading) {
    const ShellSandbox* sandbox = process_->sandbox();
    return send({.text = setup_text(spec_, payload, sandbox != nullptr ? sandbox->variables() : Variables()),
                 .may_change_state = true});
  }
  if (!has_step() || (state_ == State::stopping && !escalation_->awaits_answer())) return;
  // A stop that could not be carried out, as on a silent connection, goes on once the shell answers.
  if (state_ == State::running && step_.was_stuck && (kind == "A" || kind == "B")) {
    stop_asked_ |= step_.kind >= Step::Kind::helper;
    begin_stopping();
  }
  if (kind == "A") {
    step_.abandoned = drop_line_break_ = true;
    step_.recover_at = loop_.now() + recover_after;
    if (state_ == State::stopping) escalation_->on_abandoning();
  }
  if (take_number(payload) != step_.number) return;
  if (kind == "B" && !step_.begun) on_begin_mark();
  if (kind == "C" && step_.kind == Step::Kind::command) on_checkpoint_mark(payload);
  if (kind == "E") on_end_mark(payload);
  if (kind == "X") {
    exiting_ = {take_number(payload), loop_.now()};
    if (!payload.empty()) directory_ = payload;
  }
  if (kind == "R" && step_.kind == Step::Kind::command) {
    events_.emplace_back(
        event::Noted{note::Restarted{base::is_one_of('j', payload), base::is_one_of('f', payload)}});
  }
  if (kind == "F" && step_.kind == Step::Kind::command) {
    const int line = take_number(payload);
    events_.emplace_back(event::Noted{note::FailedAt{line, std::string(payload)}});
  }
}

void ShellDriver::on_begin_mark() {
  step_.begun = true;
  process_->tree().on_step_begun();
  if (state_ == State::sent) {
    become(State::running);
  } else {
    // The step is being stopped, but the alerts so far came before it began, and were not heeded. So the stop
    // starts again.
    escalation_.emplace(loop_.now(), spec_.grace);
  }
  if (!step_.internal()) drop_line_break_ = false;
  if (!step_.is_ordered()) return;
  at_line_start_ = true;
  events_.emplace_back(event::Began{});
}

void ShellDriver::on_checkpoint_mark(std::string_view fields) {
  const int number = take_number(fields);
  const std::string_view flags = base::take_until(fields, ';');
  if (fields != directory_) {
    if (!fields.empty()) directory_ = fields;
    look_up_directory();
  }
  plan_.on_checkpoint(number, flags, directory_, process_->control(), loop_.now());
}

void ShellDriver::on_end_mark(std::string_view fields) {
  // A Ctrl-C may still be on its way to the shell, which answers one with a line break.
  drop_line_break_ = state_ == State::stopping;
  step_.exit_code = take_number(fields);
  const std::string_view options = base::take_until(fields, ';');
  const std::string_view flags = base::take_until(fields, ';');
  step_.has_hooks = base::is_one_of('h', flags);
  step_.abandoned |= base::is_one_of('c', flags);
  step_.set_exit_trap = step_.begun && base::is_one_of('t', flags);
  if (step_.kind == Step::Kind::command && step_.begun) plan_.keep_options(options);
  if (!step_.leaves_shell_unchanged) {
    // A mark has no directory if the name has control characters. After a `cd` that has worked, the target
    // stands in for it.
    const bool entered = step_.kind == Step::Kind::change_directory && step_.exit_code == 0;
    if (!fields.empty() || entered) directory_ = fields.empty() ? step_.target : fields;
  }
  // The shell goes on giving the old name of a folder that has been moved.
  directory_ = process_->tree().directory(directory_).value_or(directory_);
  if (state_ == State::stopping) return escalation_->on_answer(loop_.now());
  if (step_.begun && !step_.internal()) return begin_draining();
  finish_step();
}

}  // namespace shell_registry
