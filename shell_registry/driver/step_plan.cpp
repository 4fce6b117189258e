#include "shell_registry/driver/step_plan.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shell_registry {
namespace {

using Kind = Step::Kind;

/// The longest that a copy waits for its source's command, however many checkpoints that passes.
constexpr Duration max_copy_wait = std::chrono::seconds(2);
/// How often to look whether the work on a large state is done.
constexpr Duration keeper_poll = std::chrono::milliseconds(5);
/// A save that fails after this long is tried again only after a pause of so many times its length.
constexpr Duration slow_save = std::chrono::milliseconds(200);
constexpr int pause_per_slow_save = 10;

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
  if (order.helper) return steps_.push_back({.kind = Kind::helper, .helper = std::move(order.helper)});
  steps_.push_back({.kind = Kind::command, .text = std::move(order.text), .tty = order.tty});
}

void StepPlan::drop_command() {
  std::erase_if(steps_,
                [](const Step& step) { return step.kind == Kind::change_directory || step.is_ordered(); });
}

bool StepPlan::has_command() const {
  return std::ranges::any_of(steps_, &Step::is_ordered);
}

std::optional<Step> StepPlan::take(ShellProcess& process, Time now) {
  waits_until_ = Time::max();
  schedule_saves(now);
  while (true) {
    if (!keeper_.is_ready()) waits_until_ = now + keeper_poll;
    if (waits_until_ != Time::max() || steps_.empty()) break;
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

void StepPlan::schedule_saves(Time now) {
  const Duration took = now - std::exchange(save_sent_, std::nullopt).value_or(now);
  if (took > slow_save && keeper_.is_outdated()) next_save_ = now + pause_per_slow_save * took;
  if (!saved_.is_wanted || !keeper_.is_ready() || !steps_.empty()) return;
  next_save_ = {};
  steps_.push_back({Kind::save_state});
  saved_.pending = true;
}

/// Whether the copy must still wait for its source's state. It waits only for those restores of the source
/// that were asked for before the copy was. Otherwise two shells could each wait for the other's state.
bool StepPlan::awaits_source(Copy& copy, Time now) {
  const SavedState& source = *copy.source.saved;
  if (source.pending || source.restores_done < copy.source.restores_asked) {
    copy.has_fresh_source |= source.pending;
    return true;
  }
  if (!source.state) return false;
  if (!copy.waits_since) copy.waits_since = now;
  if (source.may_be_stale && !std::exchange(copy.has_fresh_source, true)) {
    source.is_wanted = true;
    // Take another turn at once, since the source may have had this one already, and must see the request.
    waits_until_ = now;
    return true;
  }
  const Time settled =
      std::min(source.is_wanted && source.may_be_stale ? Time::max() : source.unsettled_until,
               *copy.waits_since + max_copy_wait);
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

/// False if there turns out to be nothing to run, or nothing yet.
bool StepPlan::prepare(Step& step, ShellProcess& process, Time now) {
  if (step.kind == Kind::command) return prepare_command(step, process, now);
  if (step.kind == Kind::restore_state) return prepare_restore(process);
  if (step.kind == Kind::save_state) return prepare_save(step, process, now);
  if (step.kind == Kind::change_directory) step.text = spec_.dialect->change_directory(step.target);
  if (step.kind == Kind::helper)
    step.text = spec_.dialect->run_program(std::exchange(step.helper, {})(process.tty().path()));
  if (step.kind != Kind::adopt_environment || !step.text.empty()) return true;
  keeper_.adopt(environment_.variables,
                [this](std::string text) { steps_.push_front({Kind::adopt_environment, std::move(text)}); });
  return false;
}

bool StepPlan::prepare_save(Step& step, ShellProcess& process, Time now) {
  const bool is_paused = now < next_save_ && !restoring();
  const auto file = is_paused ? std::nullopt : process.control().state_file();
  if (!file) {
    collect_state(nullptr);
    return false;
  }
  step.text = keeper_.save(*file, step.unsaved);
  save_sent_ = now;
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
  // A traced command does change the shell, since tracing is switched on for each command and off after it.
  step.leaves_shell_unchanged = !step.may_change_state && step.tty && !spec_.dialect->traces(saved_.options);
  const bool has_job_control = step.tty && !spec_.place;
  step.text = spec_.dialect->command_file(
      has_job_control ? command.text : spec_.dialect->shield_jobs(command.text), saved_.options);
  return true;
}

bool StepPlan::prepare_restore(ShellProcess& process) {
  const CopySource& source = copies_.front().source;
  const bool is_written = copies_.front().is_written;
  if (!is_written && source.saved->state && saved_.state) {
    keeper_.restore(source.id, *source.saved, process.tty().path(), [this](std::string text) {
      copies_.front().is_written = true;
      steps_.push_front({Kind::restore_state, std::move(text)});
    });
    return false;
  }
  if (!is_written) {
    ++saved_.restores_done;
    events_.emplace_back(event::Noted{note::StateCopied{source.id, note::StateCopied::Extent::directory}});
  }
  copies_.pop_front();
  return is_written;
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
  may_have_exit_trap_ |= step.set_exit_trap;
  saved_.directory = directory;
  if (!step.is_ordered() && step.kind != Kind::save_state) keeper_.lose_track();

  switch (step.kind) {
    case Kind::setup:
    case Kind::restore_state:
      return follow_up(step, Change::anything);
    case Kind::adopt_environment:
      return follow_up(step, Change::variables);
    case Kind::hooks:
      // Drop hooks that had to be stopped, since they would hang again.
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
    case Kind::helper:
      events_.emplace_back(event::Finished{step.exit_code});
      return;
    case Kind::command:
    case Kind::exit_trap:
      return end_command(step, stopped);
  }
}

void StepPlan::end_command(const Step& step, bool stopped) {
  status_ = step.exit_code;
  const bool cut_short = stopped || step.abandoned || step.exit_code == interrupted_code;
  const Change unsaved = step.kind == Kind::command ? keeper_.end_command() : Change::anything;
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
  const auto text = control != nullptr ? control->take_state_file(ShellState::max_bytes) : std::nullopt;
  keeper_.collect(text, [this](std::optional<note::StateCopied> verdict) {
    saved_.pending = saved_.is_wanted = false;
    if (!verdict) return;
    ++saved_.restores_done;
    events_.emplace_back(event::Noted{std::move(*verdict)});
  });
}

void StepPlan::on_shell_ended(const Step* unfinished, ControlChannel* control) {
  const bool has_collected = !keeper_.is_ready();
  keeper_.abandon_work();
  // A shell that never got its state passes on the one that it was meant to have.
  const SavedState* meant = !copies_.empty() ? copies_.back().source.saved.get() : keeper_.being_restored();
  if (meant != nullptr && meant->state) {
    keeper_.pass_on(*meant);
  } else if (!has_collected && (saved_.pending || (unfinished != nullptr && unfinished->may_change_state))) {
    keeper_.collect_last(control != nullptr ? control->take_state_file(ShellState::max_bytes) : std::nullopt);
  }
  steps_.clear();
  copies_.clear();
  saved_.has_exit_trap = saved_.pending = saved_.may_be_stale = false;
  saved_.unsettled_until = {};
  saved_.restores_done = saved_.restores_asked;
}

}  // namespace shell_registry
