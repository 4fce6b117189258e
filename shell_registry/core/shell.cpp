#include "shell_registry/core/shell.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

constexpr int hung_up_code = 129;
constexpr std::string_view paste_begin = "\033[200~";
constexpr std::string_view paste_end = "\033[201~";

/// How long one shell's output may keep the others, and the calls, waiting.
constexpr Duration turn_time = std::chrono::milliseconds(2);
/// A step of our own that takes longer may be asking a question.
constexpr Duration own_step_time = std::chrono::milliseconds(20);

}  // namespace

Shell::Shell(Host& host, ShellSpec spec, const Config& config, const Observers& observers, TextPool& pool)
    : loop_(host.loop()),
      observers_(observers),
      console_(std::make_unique<Console>(spec.size)),
      store_([&files = host.files(), id = spec.id] { return files.folder(id); }, config.max_spool_bytes,
             spec.size),
      drivers_(host.machine(), loop_, std::move(spec), pool),
      redaction_(config.secrets ? std::make_unique<ShellRedaction>(config.secrets, this->spec()) : nullptr),
      pid_(driver().process()->tree().pid()),
      touched_(loop_.now()) {
  console_->begin_command(touched_);
  if (const auto& via = this->spec().via) {
    run({via->launcher}, std::nullopt, config.startup_timeout);
    entry_ = {touched_};
  }
}

void Shell::copy_state_of(const Shell& source) {
  if (entering()) return void(model_ = {source.id(), source.saved_state()});
  driver().restore(source.id(), source.saved_state());
}

std::shared_ptr<Command> Shell::run(CommandOrder order, std::optional<Duration> timeout, Duration patience) {
  assert(!running_ && !exit_code_);
  const int number = commands_.empty() ? 1 : commands_.back()->id + 1;
  running_ = std::make_shared<Command>(
      Command{.id = number,
              .text = redaction_ ? redaction_->redact(order.text) : order.text,
              .output = store_.begin(number, order.tty ? Rendering::terminal : Rendering::plain),
              .directory_before = directory(),
              .tty = order.tty});
  timeout_ = CommandTimeout(timeout);
  commands_.push_back(running_);
  if (order.directory == directory()) order.directory.reset();
  driver().run(std::move(order), patience);
  return running_;
}

std::optional<Error> Shell::send(InputRequest& request) {
  assert(running_ && running_->begun);
  const bool hidden = request.secret || hides_input();
  const bool takes_pastes = console_->terminal().takes_pastes();
  const bool pastes = request.paste && takes_pastes && !request.text.empty();
  if (pastes && request.text.find(paste_end) != std::string::npos)
    return error::Failed{
        "The input contains the sequence that ends a paste, so the rest would be taken for keys."};
  std::vector<std::string> pieces{pastes ? std::string(paste_begin).append(request.text).append(paste_end)
                                         : request.text};
  for (const Key& key : request.keys) pieces.push_back(console_->terminal().encode(key));
  std::string typed;
  for (const std::string& piece : pieces) typed += piece;

  if (!console_->type(std::move(pieces), loop_.now())) {
    return error::Failed{"The command has not read the input sent earlier, and at most " +
                         std::to_string(InputQueue::max_queued >> 20) + " MiB can wait."};
  }
  const auto has_tab = [](const std::string& text) { return text.find('\t') != std::string::npos; };
  const bool types_tab =
      (!pastes && has_tab(request.text)) || std::ranges::any_of(request.keys, [&](const Key& key) {
        return key.normal.size() > 1 && has_tab(key.normal);
      });
  if (request.paste && !takes_pastes) findings_.emplace_back(finding::NotPasted{});
  if (types_tab && takes_pastes) findings_.emplace_back(finding::TabTyped{});

  if (redaction_) typed = redaction_->redact(typed);
  running_->output->expect_echo(hidden ? "" : typed, console_->terminal().alternate_text());
  if (hidden && !tty().modes().value_or(TerminalModes{}).hides_input()) console_->hide_echo_of(typed);
  if (hidden) return std::nullopt;
  for (Observer* observer : observers_) observer->on_input(id(), typed);
  return std::nullopt;
}

bool Shell::type(std::string_view bytes) {
  if (!running_ || !running_->begun || drivers_.probing()) return false;
  lift_timeout();
  return console_->type({std::string(bytes)}, loop_.now());
}

void Shell::stop(CommandStatus as) {
  timeout_ = {};
  if (!running_ || !driver().stop()) return;
  if (!running_->stopped_as) running_->stopped_as = as;
  handle_events();
}

void Shell::time_out() {
  const auto command = running_;
  const notice::TimedOut notice{timeout_.limit()};
  const finding::Liveness liveness = console_->liveness(loop_.now());
  note_suspended();
  stop(CommandStatus::timed_out);
  if (command->stopped_as != CommandStatus::timed_out) return;
  command->notices.emplace_back(notice);
  command->findings.emplace_back(liveness);
}

void Shell::close(const std::function<void()>& done) {
  receive_up_to(OutputReader::all_output);
  finish(CommandStatus::interrupted, hung_up_code);
  for (; !launchers_.empty(); launchers_.pop_back()) {
    running_ = launchers_.back();
    finish(CommandStatus::interrupted, hung_up_code);
  }
  entry_.reset();
  drivers_.end(done);
  console_ = std::make_unique<Console>(Size{});  // Frees the screen's memory.
  if (!exit_code_) exit_code_ = hung_up_code;
  if (std::exchange(closed_, true) || !started()) return;
  for (Observer* observer : observers_) observer->on_closed(id());
}

void Shell::park() {
  assert(closed_);
  parked_ = true;
  store_.park();
}

void Shell::receive(bool scheduled) {
  ShellProcess* process = drivers_.outermost().process();
  if (process == nullptr) return;
  const std::size_t turn = process->tty().take_turn();
  const bool piped = process->pipe().take_turn();
  const bool behind = drivers_.outermost().behind();
  if (turn > 0 || piped || (behind && scheduled))
    receive_up_to(piped || behind ? OutputReader::all_output : turn);
}

bool Shell::receive_up_to(std::size_t limit) {
  const Time until = limit > 0 ? loop_.now() + turn_time : Time();
  for (std::size_t total = 0; (total < limit || drivers_.outermost().behind()) && loop_.now() < until;) {
    const auto [bytes, piped] = drivers_.outermost().peek();
    if (bytes.empty()) return true;
    const std::size_t count = piped ? bytes.size() : console_->terminal().affordable(bytes);
    drivers_.outermost().consume(count);
    handle_events();
    total += count;
  }
  return false;
}

Time Shell::advance(Time now, bool asked) {
  Time wake = attend_console(now, asked || entering());
  if (redaction_) {
    if (show_released(redaction_->release(now, console_->wait()))) wake = now;
    wake = std::min(wake, redaction_->due());
  }
  wake = std::min(wake, seek_prompt(now));
  if (now >= timeout_.deadline()) time_out();
  const Time next_step = drivers_.advance(now);
  handle_events();
  const Time next_look = driver().held_up_since().value_or(Time::max() - own_step_time) + own_step_time;
  return drivers_.outermost().behind()
             ? now
             : std::min({wake, next_step, timeout_.deadline(), next_look > now ? next_look : Time::max()});
}

Time Shell::attend_console(Time now, bool asked) {
  // Nobody can answer a start-up file or a hook that asks on the terminal.
  const auto unseen = [&] {
    return !started_ || now - driver().held_up_since().value_or(now) >= own_step_time;
  };
  if (driver().process() == nullptr || drivers_.probing() || !(unseen() || (running_ && running_->begun)))
    return Time::max();
  const Time wake = console_->advance(tty(), now);
  asked = unseen() || (asked && !stopping());
  if (now >= console_->next_sample(asked)) sample(now);
  if (unseen() && console_->wait()) console_->decline(now);
  return std::min(wake, console_->next_sample(asked));
}

void Shell::sample(Time now) {
  auto seen = console_->sample(*driver().process(), now);
  // A program prints its prompt before it blocks. If output keeps coming, it is not blocked.
  if (seen && !receive_up_to(OutputReader::all_output)) seen.reset();
  ShellProcess* process = driver().process();
  if (process == nullptr) return;
  // What was seen reading may have been the shell itself.
  if (process->control().awaits_line().value_or(false)) seen.reset();
  console_->judge(seen, tty(), now);
}

void Shell::refresh() {
  if (!running_ || !running_->begun || drivers_.probing()) return;
  driver().look_up_directory();
  // All but a blocked read must be seen twice.
  for (int look = 0; look < 2 && running_ && !stopping(); ++look) {
    sample(loop_.now());
    if (console_->wait()) break;
  }
}

void Shell::handle_events() {
  if (redaction_) redaction_->learn(*driver().spec().dialect, *driver().plan().saved());
  for (const DriverEvent& event : drivers_.take_events())
    std::visit([this](const auto& each) { handle(each); }, event);
}

void Shell::handle(const event::Started& started) {
  started_ = true;
  pid_ = driver().process()->tree().pid();
  console_->end_command(tty());
  console_->show("\033[H\033[2J", loop_.now());
  if (started.without_rc) notices_.emplace_back(notice::StartedWithoutRc{});
  touch();
  for (Observer* observer : observers_) observer->on_opened(info());
}

void Shell::handle(const event::Submitted& /*submitted*/) {
  running_->submitted = loop_.now();
  timeout_.start(loop_.now());
}

void Shell::handle(const event::Began& /*began*/) {
  if (redaction_) show_released(redaction_->finish());
  printing_ = running_;
  if (!running_->tty) piping_ = running_;
  running_->begun = true;
  console_->begin_command(loop_.now());
  for (Observer* observer : observers_) observer->on_command(id(), running_->text);
}

void Shell::handle(const event::Printed& printed) {
  show_printed(redaction_ ? redaction_->printed(printed.bytes, loop_.now()) : printed.bytes);
}

void Shell::handle(const event::Piped& piped) {
  show_piped(redaction_ ? redaction_->piped(piped.bytes, loop_.now()) : piped.bytes);
}

bool Shell::show_released(ShellRedaction::Released released) {
  if (!released.printed.empty()) show_printed(released.printed);
  if (!released.piped.empty()) show_piped(released.piped);
  return !released.printed.empty() || !released.piped.empty();
}

void Shell::show_printed(std::string_view bytes) {
  const auto [shown, cursor_row] = console_->show(bytes, loop_.now());
  if (!printing_) return;
  // A command without a terminal can still open /dev/tty, which ends its lines with CR LF.
  add_output(*printing_, printing_->tty ? shown : std::string_view(base::replace_all(shown, "\r\n", "\n")));
  if (cursor_row) printing_->output->align(*cursor_row);
  for (Observer* observer : observers_) observer->on_output(id(), shown);
}

void Shell::show_piped(std::string_view bytes) {
  if (!piping_) return;
  add_output(*piping_, bytes);
  const std::string shown = base::replace_all(bytes, "\n", "\r\n");
  if (piping_ == printing_) console_->show_piped(shown, loop_.now());
  for (Observer* observer : observers_) observer->on_output(id(), shown);
}

void Shell::add_output(Command& command, std::string_view bytes) {
  command.output->write(bytes);
  command.print_times.add(command.output->size(), loop_.now());
  if (command.end) with_job_output_.insert(command.id);
  forget_dropped();
}

void Shell::handle(const event::Finished& finished) {
  if (!running_) return;
  if (entering()) on_launcher_ended(finished.exit_code);
  if (driver().plan().saved()->options.find('C') != std::string::npos)
    running_->noclobber_message = driver().spec().dialect->noclobber_message();
  finish(running_->stopped_as.value_or(CommandStatus::completed), finished.exit_code);
}

void Shell::handle(const event::Refused& refused) {
  if (running_) running_->refusal = refused.error;
  if (!started()) start_failure_ = refused.error;
  if (entering()) fail_entry(refused.error);
  finish(CommandStatus::completed, 1);
}

void Shell::handle(const event::Noticed& noticed) {
  (running_ ? running_->notices : notices_).push_back(noticed.notice);
}

void Shell::handle(const event::Found& found) {
  (running_ ? running_->findings : findings_).push_back(found.finding);
}

void Shell::handle(const event::Exited& exited) {
  if (entering()) on_launcher_ended(exited.exit_code);
  exit_code_ = exited.exit_code;
  finish(CommandStatus::crashed, exited.exit_code);
  drivers_.end({});
  touch();
}

/// Drops the commands that the store has dropped, so that their spool files are deleted.
void Shell::forget_dropped() {
  while (commands_.front()->id < store_.oldest()) commands_.pop_front();
}

void Shell::finish(CommandStatus status, int exit_code) {
  if (redaction_) show_released(redaction_->finish());
  if (!running_) return;
  if (const std::string held = console_->stop_hiding(); !held.empty()) show_printed(held);
  timeout_ = {};
  const auto command = std::exchange(running_, nullptr);
  command->end = {status, exit_code, loop_.now()};
  std::string().swap(command->text);
  command->output->finish();
  forget_dropped();
  touch();
  if (!command->begun) return;
  if (command->showed_prompt) told_of_end_ = Time::max();

  if (const auto unread = console_->end_command(tty())) {
    command->notices.emplace_back(notice::InputDiscarded{unread});
  }
  for (Observer* observer : observers_) observer->on_finished(id(), status, exit_code);
}

}  // namespace shell_registry
