#include "shell_registry/shell/level.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shell_registry {
namespace {

/// A command that has succeeded within this time has filled no memory, so its reply does not wait for the
/// kernel's kills to be counted.
constexpr Duration too_quick_for_oom = std::chrono::milliseconds(5);

}  // namespace

Level::Level(Machine& machine, ShellSpec shell, Commons& commons, std::size_t depth)
    : commons_(commons), depth_(depth), driver_(machine, commons.loop, std::move(shell), commons.pool) {
  if (depth_ == 0 && commons.max_memory_bytes > 0)
    memory_limit_.emplace(commons.loop, commons.max_memory_bytes, spec().grace);
  if (spec().via) run({spec().via->launcher}, std::nullopt, spec().startup_timeout)->client = spec().client;
}

std::shared_ptr<Command> Level::run(CommandOrder order, std::optional<Duration> timeout,
                                    Duration hook_timeout) {
  assert(!command_);
  command_ = commons_.history.add(commons_.intake.redact(order.text), driver_.directory(), order.tty);
  if (order.text != command_->text) command_->as_written = order.text;
  start(std::move(order), timeout, hook_timeout);
  return command_;
}

std::shared_ptr<Command> Level::run(FileWork work, CommandOrder order, bool is_listed,
                                    std::optional<Duration> timeout) {
  assert(!command_);
  std::string label = commons_.intake.redact(order.text);
  command_ = is_listed ? commons_.history.add(std::move(label), driver_.directory(), true)
                       : commons_.history.make_unlisted(std::move(label), driver_.directory());
  order.helper = [work, tools = driver_.machine().system_tools()](const std::string& terminal) {
    return work.command_line(tools, terminal);
  };
  file_work_ = std::move(work);
  start(std::move(order), timeout, spec().startup_timeout);
  return command_;
}

void Level::start(CommandOrder order, std::optional<Duration> timeout, Duration hook_timeout) {
  assert(state_ == State::starting || state_ == State::idle);
  if (state_ == State::idle) state_ = State::running;
  timeout_ = timeout;
  command_->far = depth_ > 0;
  driver_.run(std::move(order), hook_timeout);
}

void Level::stop(CommandStatus as) {
  lift_timeout();
  if (!command_ || !driver_.stop()) return;
  if (!command_->stopped_as) command_->stopped_as = as;
  if (file_work_) file_work_->abandon();
  handle_events();
}

Time Level::deadline() const {
  return timeout_ && command_->submitted ? *command_->submitted + *timeout_ : Time::max();
}

void Level::time_out() {
  const auto command = command_;
  const note::TimedOut timed_out{*timeout_};
  const note::Liveness liveness = commons_.console.liveness(commons_.loop.now());
  note_suspended();
  stop(CommandStatus::timed_out);
  if (command->stopped_as != CommandStatus::timed_out || file_work_) return;
  command->feed->add(timed_out);
  command->feed->add(liveness);
}

MemoryLimit::Work Level::work() const {
  using enum MemoryLimit::Work;
  if (state_ == State::idle || state_ == State::ended) return none;
  if (!runs_callers_command() || linked()) return exempt;
  return driver_.stopping() ? stopping_command : command;
}

/// Returns when to call it again.
Time Level::limit_memory(Time now) {
  if (!memory_limit_ || driver_.process() == nullptr) return Time::max();
  if (work() < MemoryLimit::Work::command && jobs_.empty()) return Time::max();
  if (now < memory_limit_->due()) return memory_limit_->due();

  ProcessTree& tree = driver_.process()->tree();
  const auto overruns = memory_limit_->enforce(tree, work());
  for (const auto& [job, note] : overruns.jobs) {
    if (!jobs_.explain_stop(job, note)) commons_.notes.emplace_back(note);
  }
  // Look for jobs that have ended, since the loop need not wake for memory once the last has gone.
  jobs_.look(tree, now);
  if (overruns.shell_killed) command_->feed->add(note::ShellKilled{});
  if (const auto command = overruns.command ? command_ : nullptr) {
    stop(CommandStatus::interrupted);
    if (command->stopped_as) command->feed->add(*overruns.command);
  }
  return memory_limit_->due();
}

/// Adds a note if the kernel has killed a process of the command that has just ended. If the command was
/// stopped, any KILL is likely to have been ours.
void Level::note_oom_kill(int exit_code) {
  if (!command_ || !command_->begun || command_->stopped_as || driver_.process() == nullptr) return;
  if (exit_code == 0 && command_->age(commons_.loop.real_now()) < too_quick_for_oom) return;
  if (oom_.struck_command(driver_.process()->tree(), exit_code, *command_->output))
    command_->feed->add(note::OutOfMemory{});
}

void Level::note_suspended() {
  if (driver_.process() == nullptr) return;
  if (auto processes = driver_.process()->tree().take_suspended(); !processes.empty())
    commons_.notes.emplace_back(note::Suspended{std::move(processes)});
}

bool Level::asks() const {
  if (!takes_input() || driver_.stopping() || lingers() || !commons_.console.wait()) return false;
  return state_ != State::seeking || search_.meets_question(commons_.console, tty());
}

bool Level::wants_answer() const {
  const auto& wait = commons_.console.wait();
  return asks() && (wait->certain || wait->secret || !command_->has_matched);
}

/// Whether a program that is being stopped is back at its prompt. A server that saves its work may still be
/// watching the terminal, or have a thread that reads it. So unless the program can do nothing else, it must
/// show a prompt, and one that it has shown before if the wait is not certain.
bool Level::asks_again() const {
  const auto& wait = commons_.console.wait();
  if (!command_ || !wait) return false;
  Terminal& terminal = commons_.console.terminal();
  const bool at_prompt = terminal.full_screen() || terminal.cursor_after_text();
  if (wait->certain) return at_prompt || !wait->has_other_work;
  return at_prompt && command_->asked_at &&
         (terminal.full_screen() || command_->asked_at == terminal.cursor_line());
}

bool Level::has_jobs() {
  return driver_.process() != nullptr && commons_.history.latest() && driver_.process()->tree().has_jobs();
}

bool Level::holds_work() {
  const SavedState& saved = *driver_.plan().saved();
  const bool has_unsaved_state = saved.age == note::StateCopied::Age::unsaved && !exit_code_;
  return saved.has_exit_trap || has_unsaved_state || lingers() || has_jobs();
}

Time Level::look_at_jobs(Time now) {
  const Time wake = driver_.process() != nullptr ? jobs_.look(driver_.process()->tree(), now) : Time::max();
  return inner_ ? std::min(wake, inner_->look_at_jobs(now)) : wake;
}

void Level::consume(std::size_t count) {
  driver_.consume(count);
  handle_events();
}

Time Level::advance(Time now) {
  Time wake = state_ == State::seeking ? seek_prompt(now) : Time::max();
  if (now >= deadline()) time_out();
  wake = std::min(wake, limit_memory(now));
  if (driver_.stopping()) driver_.set_asking(asks_again());
  wake = std::min(wake, driver_.advance(now));
  handle_events();
  if (linked()) wake = std::min(wake, advance_inner(now));
  if (file_work_ && command_->begun)
    wake = std::min(wake, file_work_->advance(tty(), now, depth_ == 0 && driver_.stopping()));
  // A driver that is behind has asked for all output so far, which it gets on the next turn.
  return driver_.behind() ? now : std::min(wake, deadline());
}

/// Call this after every call of the driver that can make events.
void Level::handle_events() {
  if (state_ != State::hosting) commons_.intake.learn_secrets(*spec().dialect, *driver_.plan().saved());
  for (const DriverEvent& event : driver_.take_events())
    std::visit([this](const auto& each) { handle(each); }, event);
}

void Level::handle(const event::Started& started) {
  if (state_ != State::starting) return;
  // A local shell was launched in its directory, but a far one has had to go there.
  if (depth_ > 0 && !spec().directory.empty() && !started.in_directory)
    return fail(error::BadDirectory{spec().directory, error::BadDirectory::Cause::not_entered});
  if (started.without_rc) commons_.notes.emplace_back(note::StartedWithoutRc{});
  if (const auto& login = spec().login_shell; login && login->dialect != spec().dialect && spec().load_rc)
    commons_.notes.emplace_back(note::LoginShellTooOld{login->path, std::string(spec().dialect->name())});
  state_ = entering() ? State::seeking : command_ ? State::running : State::idle;
}

void Level::handle(const event::Submitted& /*submitted*/) {
  command_->submitted = commons_.loop.now();
  command_->really_submitted = commons_.loop.real_now();
  // The kills are counted only now that the shell has its line, so that the command does not wait for the
  // count.
  oom_ = driver_.process() != nullptr ? OomWatch(driver_.process()->tree()) : OomWatch();
}

void Level::handle(const event::Began& /*began*/) {
  command_->begun = true;
  if (memory_limit_) memory_limit_->begin_command(driver_.process()->tree());
  // Work on a file does not take over the intake, so what jobs print meanwhile still belongs to the command
  // that has left them.
  file_work_ ? commons_.intake.notify(&Observer::on_command, command_->text)
             : commons_.intake.begin(command_);
}

void Level::handle(const event::Printed& printed) {
  if (file_work_) {
    if (const std::string text = file_work_->take_answers(printed.bytes); !text.empty())
      commons_.intake.take(Intake::Source::terminal, text);
    return;
  }
  if (!linked()) return commons_.intake.take(Intake::Source::terminal, printed.bytes);
  far_->link().feed(printed.bytes);
  tend_inner();
}

void Level::handle(const event::Piped& piped) {
  commons_.intake.take(Intake::Source::pipe, piped.bytes);
}

void Level::handle(const event::Finished& finished) {
  unwind(finished.exit_code);
  if (!command_) return;
  fail_entry_by_exit(finished.exit_code);
  command_->noclobber_message = spec().dialect->noclobber_message(driver_.plan().saved()->options);
  note_oom_kill(finished.exit_code);
  watch_jobs();
  finish(command_->stopped_as.value_or(CommandStatus::completed), finished.exit_code);
}

void Level::handle(const event::Refused& refused) {
  if (command_) command_->refusal = refused.error;
  if (entering()) fail_entry(refused.error);
  if (state_ == State::starting) fail(refused.error);
  finish(CommandStatus::completed, 1);
}

void Level::handle(const event::Noted& noted) {
  const auto& command = innermost().command_;
  command ? command->feed->add(noted.note) : commons_.notes.push_back(noted.note);
}

void Level::handle(const event::Exited& exited) {
  unwind(exited.exit_code);
  note_oom_kill(exited.exit_code);
  exit(exited.exit_code);
}

/// Follows the jobs of the command that has just ended. A command that was stopped has none, since the stop
/// has ended them too.
void Level::watch_jobs() {
  if (runs_callers_command() && !command_->stopped_as && driver_.process() != nullptr)
    jobs_.add(command_, oom_, driver_.process()->tree(), commons_.loop.now());
}

void Level::finish(CommandStatus status, int exit_code) {
  commons_.intake.flush();
  if (!command_) return;
  if (state_ == State::running) state_ = State::idle;
  lift_timeout();
  if (file_work_) exit_code = std::exchange(file_work_, std::nullopt)->finish(*command_, status);
  const auto command = std::exchange(command_, nullptr);
  commons_.last_used = commons_.loop.now();
  commons_.history.finish(*command,
                          {status, exit_code, commons_.last_used, command->age(commons_.loop.real_now())});
  if (!command->begun) return;

  if (command->showed_prompt) commons_.inner_exit_reported_at.reset();
  if (const auto unread = commons_.console.end_command(tty()); unread > 0 && !command->file)
    command->feed->add(note::InputDiscarded{unread});
  commons_.intake.notify(&Observer::on_finished, status, exit_code);
}

void Level::fail(Error error) {
  state_ = State::failed;
  if (command_) command_->refusal = error;
  failure_ = std::move(error);
}

void Level::exit(int exit_code) {
  fail_entry_by_exit(exit_code);
  if (driver_.exiting() && command_) {
    command_->exited_shell = true;
    watch_jobs();
  }
  const bool jobs_run_on = !spec().via && !jobs_.empty() && has_jobs();
  if (jobs_run_on) commons_.notes.emplace_back(note::JobsRunOn{});
  finish(CommandStatus::crashed, exit_code);
  jobs_run_on || lingers() ? mark_ended(exit_code) : end(exit_code, {});
  commons_.last_used = commons_.loop.now();
}

void Level::close(const std::function<void()>& done) {
  const auto time_to_exit = inner_time_to_exit();
  finish_all(CommandStatus::interrupted, hung_up_code);
  end(hung_up_code, done, time_to_exit);
}

/// Finishes each level's command, innermost first, as if each level had ended the one within it.
void Level::finish_all(CommandStatus status, int exit_code) {
  if (state_ == State::hosting) inner_->finish_all(status, exit_code);
  finish(status, exit_code);
}

/// Ends the processes, and tells nobody.
void Level::end(int exit_code, const std::function<void()>& done, std::optional<Duration> time_to_exit) {
  hang_up_inner(exit_code);
  driver_.end(done, time_to_exit);
  jobs_.forget_all();
  mark_ended(exit_code);
}

void Level::mark_ended(int exit_code) {
  if (state_ != State::failed) state_ = State::ended;
  if (!exit_code_) exit_code_ = exit_code;
}

}  // namespace shell_registry
