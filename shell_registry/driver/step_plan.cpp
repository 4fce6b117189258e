#include "shell_registry/driver/step_plan.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shell_registry {
namespace {

using Kind = Step::Kind;

/// The longest that a copy waits for its source's command, however many checkpoints that passes.
constexpr Duration max_copy_wait = std::chrono::seconds(2);

}  // namespace

void StepPlan::restore(CopySource source) {
  copies_.push_back({std::move(source), saved_.state.has_value()});
  steps_.push_back({Kind::restore_state});
  ++saved_.restores_asked;
}

void StepPlan::adopt_environment(ClientEnvironment environment) {
  if (environment.variables != environment_.variables) steps_.push_back({Kind::adopt_environment});
  environment_ = std::move(environment);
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

std::optional<Step> StepPlan::take(ShellProcess& process, Time now) {
  waits_until_ = Time::max();
  while (!steps_.empty()) {
    if (steps_.front().kind == Kind::restore_state && !copies_.front().has_begun) {
      if (awaits_source(copies_.front(), now)) break;
      begin(copies_.front());
    }
    Step step = std::move(steps_.front());
    steps_.pop_front();
    if (prepare(step, process, now)) return step;
  }
  return std::nullopt;
}

/// It waits only for those restores of the source that were asked for before it was. Otherwise two shells
/// could each wait for the other's state.
bool StepPlan::awaits_source(Copy& copy, Time now) {
  const SavedState& source = *copy.source.saved;
  if (source.pending || source.restores_done < copy.source.restores_asked) return true;
  if (!source.state) return false;
  if (!copy.waits_since) copy.waits_since = now;
  const Time settled = std::min(source.unsettled_until, *copy.waits_since + max_copy_wait);
  if (now < settled) waits_until_ = settled;
  return now < settled;
}

/// The directory comes first, since `cd` would replace the OLDPWD that comes with the state.
void StepPlan::begin(Copy& copy) {
  copy.has_begun = true;
  copy.source.saved = std::make_shared<SavedState>(*copy.source.saved);
  if (copy.is_reused) steps_.push_front({Kind::save_state});
  auto& directory = copy.source.directory;
  if (directory && copy.source.saved->directory != copy.source.saved_directory)
    directory = copy.source.saved->directory;
  if (directory && (copy.is_reused || directory != saved_.directory))
    steps_.push_front({.kind = Kind::change_directory, .target = *directory});
}

/// False if there turns out to be nothing to run.
bool StepPlan::prepare(Step& step, ShellProcess& process, Time now) {
  if (step.kind == Kind::command) return prepare_command(step, process, now);
  if (step.kind == Kind::restore_state) return prepare_restore(step, process);
  if (step.kind == Kind::change_directory) step.text = spec_.dialect->change_directory(step.target);
  if (step.kind == Kind::adopt_environment) {
    step.text = keeper_.adopt(environment_.variables).value_or("");
    return !step.text.empty();
  }
  if (step.kind == Kind::save_state) {
    const auto file = process.control().state_file();
    if (file) step.text = spec_.dialect->state().save_state(*file, step.unsaved);
    if (!file) collect_state(nullptr);
    return file.has_value();
  }
  return true;
}

bool StepPlan::prepare_command(Step& step, ShellProcess& process, Time now) {
  if (!step.tty) step.pipe = process.pipe().open();
  if (!step.tty && !step.pipe) {
    events_.emplace_back(event::Refused{error::NoPipe{}});
    return false;
  }
  const PreparedCommand command = keeper_.begin_command(step.text, now);
  step.may_change_state = command.change != Change::nothing;
  // Tracing is switched on for each command, and off after it.
  step.leaves_shell_unchanged = !step.may_change_state && step.tty && !spec_.dialect->traces(saved_.options);
  const bool has_job_control = step.tty && !spec_.place;
  step.text = spec_.dialect->command_file(
      has_job_control ? command.text : spec_.dialect->shield_jobs(command.text), saved_.options);
  return true;
}

bool StepPlan::prepare_restore(Step& step, ShellProcess& process) {
  const CopySource source = std::move(copies_.front().source);
  copies_.pop_front();
  const auto text = keeper_.restore(source.id, *source.saved, process.tty().path());
  step.text = text.value_or("");
  if (text) return true;
  ++saved_.restores_done;
  events_.emplace_back(event::Noted{note::StateCopied{source.id, note::StateCopied::Extent::directory}});
  return false;
}

void StepPlan::on_checkpoint(int number, std::string_view flags, const std::string& directory,
                             ControlChannel& control, Time now) {
  saved_.directory = directory;
  keeper_.on_checkpoint(number, flags, control, now);
}

void StepPlan::on_end(const Step& step, bool stopped, const std::string& directory, ControlChannel& control) {
  if ((step.kind == Kind::hooks || step.kind == Kind::change_directory) && stopped &&
      (has_command() || restoring()))
    events_.emplace_back(event::Noted{note::HookStopped{}});
  has_exit_trap_ |= step.set_exit_trap;
  saved_.directory = directory;

  switch (step.kind) {
    case Kind::setup:
    case Kind::restore_state:
      return follow_up(step, Change::anything);
    case Kind::adopt_environment:
      return follow_up(step, Change::variables);
    case Kind::hooks:
      // They would hang again.
      if (stopped) steps_.push_front({Kind::hooks, spec_.dialect->drop_hooks()});
      if (!stopped && spec_.saves_after_hooks)
        steps_.push_front({.kind = Kind::save_state, .unsaved = Change::variables});
      return;
    case Kind::save_state:
      return collect_state(&control);
    case Kind::change_directory:
      follow_up(step, Change::nothing);
      if (!has_command() || (stopped ? directory == step.target : step.exit_code == 0)) return;
      drop_command();
      events_.emplace_back(
          event::Refused{error::BadDirectory{step.target, error::BadDirectory::Cause::not_entered}});
      return;
    case Kind::command:
    case Kind::exit_trap:
      return end_command(step, stopped, control);
  }
}

void StepPlan::end_command(const Step& step, bool stopped, ControlChannel& control) {
  status_ = step.exit_code;
  const bool cut_short = stopped || step.abandoned || step.exit_code == interrupted_code;
  const Change unsaved =
      step.kind == Kind::command ? keeper_.end_command(cut_short, control) : Change::anything;
  if (step.kind == Kind::command && step.set_exit_trap) {
    saved_.has_exit_trap = !cut_short;
    if (cut_short)
      return steps_.push_front({.kind = Kind::exit_trap,
                                .text = spec_.dialect->run_exit_trap(),
                                .pipe = step.pipe,
                                .may_change_state = true});
    events_.emplace_back(event::Noted{note::ExitTrapLeft{}});
  }
  follow_up(step, unsaved);
  events_.emplace_back(event::Finished{step.exit_code});
}

/// The state is saved before the hooks run, since they may hang while another shell waits for it.
void StepPlan::follow_up(const Step& step, Change unsaved) {
  // A restore that comes next compares states, and runs the hooks afterwards.
  const bool restore_next = !copies_.empty() && (step.kind == Kind::setup || copies_.front().has_begun);
  if (step.has_hooks && !restore_next) steps_.push_front({Kind::hooks, spec_.dialect->run_hooks()});
  if (unsaved == Change::nothing) return;
  steps_.push_front({.kind = Kind::save_state, .unsaved = unsaved});
  saved_.pending = true;
}

/// `control` is null if there is no file to read.
void StepPlan::collect_state(ControlChannel* control) {
  if (auto copied = keeper_.collect(control != nullptr ? control->take_state_file(ShellState::max_bytes)
                                                       : std::nullopt)) {
    ++saved_.restores_done;
    events_.emplace_back(event::Noted{std::move(*copied)});
  }
  saved_.pending = false;
}

void StepPlan::on_shell_ended(const Step* unfinished, ControlChannel* control) {
  // A shell that never got its state passes on the one that it was meant to have.
  const SavedState* meant = !copies_.empty() ? copies_.back().source.saved.get() : keeper_.being_restored();
  if (meant != nullptr && meant->state) {
    keeper_.pass_on(*meant);
  } else if (saved_.pending || (unfinished != nullptr && unfinished->may_change_state)) {
    collect_state(control);
  }
  steps_.clear();
  copies_.clear();
  saved_.has_exit_trap = saved_.pending = false;
  saved_.unsettled_until = {};
  saved_.restores_done = saved_.restores_asked;
}

}  // namespace shell_registry
