#include "shell_registry/driver/step_plan.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shell_registry {
namespace {

using Kind = Step::Kind;

}  // namespace

void StepPlan::restore(CopySource source) {
  if (source.directory) steps_.push_back({.kind = Kind::change_directory, .target = *source.directory});
  // Hooks may have changed the shell since it last saved its state.
  if (saved_->state) steps_.push_back({Kind::save_state});
  steps_.push_back({.kind = Kind::restore_state, .target = source.id, .source = source.saved});
  saved_->pending = true;
}

void StepPlan::add_command(CommandOrder order) {
  assert(!has_command());
  if (order.directory) steps_.push_back({.kind = Kind::change_directory, .target = *order.directory});
  steps_.push_back({.kind = Kind::command, .text = std::move(order.text), .tty = order.tty});
}

void StepPlan::drop_command() {
  std::erase_if(steps_, [](const Step& step) {
    return step.kind == Kind::change_directory || step.kind == Kind::command;
  });
}

bool StepPlan::has_command() const {
  return std::ranges::count(steps_, Kind::command, &Step::kind) > 0;
}

bool StepPlan::restoring() const {
  return restored_ || std::ranges::count(steps_, Kind::restore_state, &Step::kind) > 0;
}

std::optional<Step> StepPlan::take(ShellProcess& process, Time /*now*/) {
  while (!steps_.empty() && !(steps_.front().source && steps_.front().source->pending)) {
    Step step = std::move(steps_.front());
    steps_.pop_front();
    if (prepare(step, process)) return step;
  }
  return std::nullopt;
}

/// False if there turns out to be nothing to run.
bool StepPlan::prepare(Step& step, ShellProcess& process) {
  const Dialect& dialect = *spec_.dialect;
  if (step.kind == Kind::restore_state) return prepare_restore(step, process);
  if (step.kind == Kind::change_directory) step.text = dialect.change_directory(step.target);
  if (step.kind == Kind::save_state) {
    const auto file = process.control().state_file();
    if (file) step.text = dialect.state().save_state(*file, Change::anything);
    if (!file) collect_state(nullptr);
    return file.has_value();
  }
  if (step.kind == Kind::command) {
    if (!step.tty) step.pipe = process.pipe().open();
    if (!step.tty && !step.pipe) {
      events_.emplace_back(event::Refused{error::NoPipe{}});
      return false;
    }
    step.may_change_state =
        !saved_->state || saved_->outdated ||
        dialect.state().prepare(step.text, *saved_->state, saved_->options).change != Change::nothing;
    // Tracing is switched on for each command, and off after it.
    step.leaves_shell_unchanged = !step.may_change_state && step.tty && !dialect.traces(saved_->options);
    step.text = dialect.command_file(step.text, saved_->options);
  }
  return true;
}

bool StepPlan::prepare_restore(Step& step, ShellProcess& process) {
  using Extent = note::StateCopied::Extent;
  const auto source = std::exchange(step.source, nullptr);
  if (!source->state || !saved_->state) {
    saved_->pending = restoring();
    events_.emplace_back(event::Noted{note::StateCopied{step.target, Extent::directory}});
    return false;
  }
  step.text = restore_text(spec_, process.tty().path(), *saved_->state, *source->state);
  saved_->options = source->options;
  restored_ = {{step.target, spec_.dialect->state().saves_all_state() ? Extent::all : Extent::exports,
                source->outdated ? note::StateCopied::Age::before_command : note::StateCopied::Age::current},
               *source->state};
  return true;
}

void StepPlan::on_end(const Step& step, bool stopped, const std::string& directory, ControlChannel& control) {
  if ((step.kind == Kind::hooks || step.kind == Kind::change_directory) && stopped &&
      (has_command() || restoring()))
    events_.emplace_back(event::Noted{note::HookStopped{}});
  has_exit_trap_ |= step.set_exit_trap;

  switch (step.kind) {
    case Kind::setup:
    case Kind::restore_state:
      return follow_up(step, true);
    case Kind::hooks:
      // They would hang again.
      if (stopped) steps_.push_front({Kind::hooks, spec_.dialect->drop_hooks()});
      if (!stopped && spec_.saves_after_hooks) steps_.push_front({Kind::save_state});
      return;
    case Kind::save_state:
      return collect_state(&control);
    case Kind::change_directory:
      follow_up(step, false);
      if (!has_command() || (stopped ? directory == step.target : step.exit_code == 0)) return;
      drop_command();
      events_.emplace_back(
          event::Refused{error::BadDirectory{step.target, error::BadDirectory::Cause::not_entered}});
      return;
    case Kind::command:
    case Kind::exit_trap:
      return end_command(step, stopped);
  }
}

void StepPlan::end_command(const Step& step, bool stopped) {
  status_ = step.exit_code;
  if (step.kind == Kind::command && step.set_exit_trap) {
    if (stopped || step.abandoned || step.exit_code == interrupted_code)
      return steps_.push_front({.kind = Kind::exit_trap,
                                .text = spec_.dialect->run_exit_trap(),
                                .pipe = step.pipe,
                                .may_change_state = true});
    events_.emplace_back(event::Noted{note::ExitTrapLeft{}});
  }
  follow_up(step, step.may_change_state);
  events_.emplace_back(event::Finished{step.exit_code});
}

/// The state is saved before the hooks run, since they may hang while another shell waits for it.
void StepPlan::follow_up(const Step& step, bool save) {
  // A restore that comes next compares states, and runs the hooks afterwards.
  const bool restore_next = step.kind == Kind::setup && restoring();
  if (step.has_hooks && !restore_next) steps_.push_front({Kind::hooks, spec_.dialect->run_hooks()});
  if (save) steps_.push_front({Kind::save_state});
  saved_->pending |= save;
}

/// `control` is null if there is no file to read.
void StepPlan::collect_state(ControlChannel* control) {
  const auto text = control != nullptr ? control->take_state_file(ShellState::max_bytes) : std::nullopt;
  auto state = text ? ShellState::parse(*text, pool_) : std::nullopt;
  saved_->outdated = !state;
  if (state) saved_->state = std::move(state);

  if (auto restored = std::exchange(restored_, std::nullopt)) {
    restored->note.missing = not_restored(spec_, restored->wanted, *saved_->state);
    events_.emplace_back(event::Noted{std::move(restored->note)});
  }
  saved_->pending = restoring();
}

void StepPlan::on_shell_ended(const Step* unfinished, ControlChannel* control) {
  const bool changed = saved_->pending || (unfinished != nullptr && unfinished->may_change_state);
  // A shell that never got its state passes on the one that it was meant to have.
  const auto restore = std::ranges::find(steps_, Kind::restore_state, &Step::kind);
  const auto meant = restore != steps_.end() ? restore->source->state
                     : restored_             ? std::optional(restored_->wanted)
                                             : std::nullopt;
  steps_.clear();
  restored_.reset();
  if (changed && !meant) collect_state(control);
  if (meant) saved_->state = meant;
  saved_->pending = false;
}

}  // namespace shell_registry
