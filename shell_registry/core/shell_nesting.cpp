// The part of Shell that follows its commands into other shells and out again: `inside` and `via`.

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/strings.hpp"
#include "shell_registry/core/shell.hpp"
#include "shell_registry/input/shell_prompt.hpp"

namespace shell_registry {
namespace {

/// A line that has stood this long is not just the start of a longer one.
constexpr Duration prompt_settle_time = std::chrono::milliseconds(20);
/// How long a command that is said to be at a prompt may take to get there.
constexpr Duration prompt_wait = std::chrono::seconds(3);
constexpr std::size_t quoted_screen_bytes = 2000;

error::Failed not_probed(const std::string& why) {
  return {"The running command is at no shell's prompt: " + why + ". Nothing was typed, and nothing ran."};
}

}  // namespace

const ShellDriver* Shell::home() const {
  return spec().via ? drivers_.far_home() : &drivers_.outermost();
}

const ShellDriver& Shell::place() const {
  return drivers_.depth() == 0 && home() != nullptr ? *home() : driver();
}

std::shared_ptr<const SavedState> Shell::saved_state() const {
  if (home() != nullptr) return home()->plan().saved();
  return model_ ? model_->second : std::make_shared<SavedState>(SavedState{.pending = false});
}

void Shell::enter() {
  assert(running_);
  entry_failure_.reset();
  entry_ = {.began = loop_.now(), .vouched_for = true};
  if (!running_->tty) fail_entry(not_probed("it has no terminal"));
  if (drivers_.depth() == DriverStack::max_depth)
    fail_entry(error::Failed{"Shells nest at most " + std::to_string(DriverStack::max_depth) + " deep."});
}

bool Shell::at_shell_prompt() const {
  Terminal& terminal = console_->terminal();
  return !hides_input() && !terminal.full_screen() && terminal.cursor_after_text() &&
         is_shell_prompt(terminal.cursor_line(), terminal.takes_pastes());
}

/// Has the probe typed once that is safe, or gives up. Returns when to call it again.
Time Shell::seek_prompt(Time now) {
  if (!entering() || drivers_.probing() || !running_->begun || stopping()) return Time::max();
  const Time settled = console_->wait_began() + prompt_settle_time;
  const auto& wait = console_->wait();
  const bool hidden = hides_input() || (wait && wait->secret);
  const bool draws = console_->terminal().full_screen();
  const bool at_prompt = (wait || now >= settled) && at_shell_prompt();
  if (!hidden && console_->pending_input(tty()) == 0 &&
      (at_prompt || (entry_->vouched_for && wait && !draws))) {
    drivers_.enter();
    return now;
  }

  Time limit = entry_->began + prompt_wait;
  if (!entry_->vouched_for) {
    limit = asks() ? Time::max() : console_->wait_began() + spec().startup_timeout;
    if (now >= limit) {
      fail_entry(error::Failed{"The launcher led to no shell: it showed no prompt, and was silent for " +
                               base::seconds_text(spec().startup_timeout) +
                               " s. It must give the shell a terminal, as ssh -t and docker exec -it do." +
                               quoted_screen()});
    }
  } else if (hidden || draws || now >= limit) {
    fail_entry(not_probed(hidden  ? "it asks for hidden input"
                          : draws ? "it draws on the screen"
                                  : "it is busy"));
  }
  return now < settled ? std::min(settled, limit) : limit;
}

void Shell::fail_entry(Error error) {
  // A launcher whose question was taken for a prompt can still be answered.
  if (connecting() && entry_->vouched_for) {
    entry_->vouched_for = false;
  } else {
    entry_.reset();
    if (connecting()) start_failure_ = running_->refusal = error;
  }
  entry_failure_ = std::move(error);
}

void Shell::on_launcher_ended(int exit_code) {
  entry_->vouched_for = false;
  fail_entry(error::Failed{std::string(connecting() ? "The launcher" : "The running command") +
                           " ended with exit code " + std::to_string(exit_code) +
                           " and led to no shell, so nothing ran." + quoted_screen()});
}

std::string Shell::quoted_screen() const {
  const std::string screen = console_->terminal().text();
  std::string_view text = base::trim(screen);
  while (text.size() > quoted_screen_bytes) base::take_until(text, '\n');
  return text.empty() ? "" : " It printed: " + std::string(text);
}

void Shell::handle(const event::Entered& /*entered*/) {
  entry_.reset();
  entry_failure_.reset();
  timeout_ = {};
  running_->showed_prompt = false;
  for (Observer* observer : observers_) observer->on_output(id(), "\r\n");
  if (spec().via && !std::exchange(connected_, true)) {
    running_->end_reported = !running_->has_asked;
    finish(CommandStatus::completed, 0);
    if (const auto model = std::exchange(model_, std::nullopt)) driver().restore(model->first, model->second);
    return;
  }
  running_->output->finish();
  launchers_.push_back(std::exchange(running_, nullptr));
  console_->end_command(tty());
}

void Shell::handle(const event::NotEntered& failure) {
  if (entering()) fail_entry(failure.error);
}

void Shell::handle(const event::Left& left) {
  const bool cut_short = running_ != nullptr;
  if (entering()) on_launcher_ended(left.exit_code);
  if (cut_short && left.before_command && !running_->begun)
    running_->refusal = error::Failed{"The shell at " + left.place + " is gone, so nothing ran."};
  finish(CommandStatus::crashed, left.exit_code);
  if (launchers_.empty()) return handle(event::Exited{left.exit_code});

  findings_.emplace_back(finding::InnerShellEnded{left.place});
  told_of_end_ = Time::max();
  printing_ = running_ = std::move(launchers_.back());
  launchers_.pop_back();
  // The crash is the news, and the launcher's end would only repeat it.
  running_->end_reported = cut_short;
  console_->begin_command(loop_.now());
}

std::optional<Error> Shell::check_place(Time called) {
  if (called >= told_of_end_) return std::nullopt;
  told_of_end_ = std::min(told_of_end_, loop_.now());
  const auto& now_at = place().spec().place;
  return error::Failed{"The shell that this was meant for has ended, so nothing ran. " + id() + " is back " +
                       (now_at ? "at " + *now_at : "on this machine") + "."};
}

}  // namespace shell_registry
