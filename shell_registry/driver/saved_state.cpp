#include "shell_registry/driver/saved_state.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace shell_registry {
namespace {

using Age = note::StateCopied::Age;

/// How long a copy waits for `nvm use && server` to reach the server.
constexpr Duration change_wait = std::chrono::seconds(2);
/// The same for `mkdir x && cd x && server`, and for a command that may be nothing but a change.
constexpr Duration quick_program_wait = std::chrono::milliseconds(300);

StateHistory history_of(const SavedState& saved) {
  return {saved.start, *saved.state};
}

}  // namespace

StateKeeper::StateKeeper(const ShellSpec& spec, TextPool& pool) : spec_(spec), pool_(pool) {
  saved_->start.chosen = {spec.requested.begin(), spec.requested.end()};
  saved_->directory = spec.directory;
}

/// Those that describe the process and not the work, and those that the caller chose for this shell.
Names StateKeeper::kept_variables() const {
  Names kept{"PWD", "SHLVL", "_", "GPG_TTY"};
  kept.insert(spec_.requested.begin(), spec_.requested.end());
  if (spec_.writable) kept.insert({"TMPDIR", "TMPPREFIX"});
  return kept;
}

PreparedCommand StateKeeper::begin_command(std::string_view text, Time now) {
  PreparedCommand command = saved_->state && !outdated_
                                ? spec_.dialect->state().prepare(text, *saved_->state, saved_->options)
                                : PreparedCommand{std::string(text)};
  stages_ = command.stages;
  change_ = command.change;
  if (change_ == Change::nothing) stages_.front().steady = true;
  saved_->age = Age::before_command;
  enter_stage(0, false, now);
  return command;
}

void StateKeeper::on_checkpoint(int number, std::string_view flags, ControlChannel& control, Time now) {
  if (std::cmp_less_equal(number, stage_) || std::cmp_greater_equal(number, stages_.size())) return;
  const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
  if (has('s') && take_in(control.take_checkpoint(number, ShellState::max_bytes)))
    saved_->age = Age::earlier_in_command;
  enter_stage(static_cast<std::size_t>(number), has('f'), now);
}

void StateKeeper::enter_stage(std::size_t number, bool calls_function, Time now) {
  stage_ = number;
  const bool steady = stages_[number].steady && !calls_function;
  has_saved_everything_ = steady && stages_[number].final && !outdated_;
  if (steady && !outdated_) {
    saved_->age = Age::current;
  } else {
    fall_behind();
  }

  const auto ahead = std::span(stages_).subspan(number + 1);
  const bool change_ahead =
      std::ranges::any_of(ahead, [](const auto& stage) { return stage.unsaved != Change::nothing; });
  saved_->unsettled_until = now;
  if (!steady || change_ahead)
    saved_->unsettled_until += !steady && !ahead.empty() ? change_wait : quick_program_wait;
}

/// The shell may have changed since it saved its state.
void StateKeeper::fall_behind() {
  if (saved_->age == Age::current) saved_->age = stage_ == 0 ? Age::before_command : Age::earlier_in_command;
}

Change StateKeeper::end_command(bool cut_short, ControlChannel& control) {
  // A far shell may have sent half of a checkpoint, which would stand before the next state.
  if (cut_short && stage_ + 1 < stages_.size()) control.take_state_file(0);
  const bool is_saved = change_ == Change::nothing || has_saved_everything_;
  stages_.clear();
  saved_->unsettled_until = {};
  if (is_saved) return Change::nothing;
  fall_behind();
  return outdated_ ? Change::anything : change_;
}

std::optional<std::string> StateKeeper::restore(const std::string& id, const SavedState& source,
                                                const std::string& terminal) {
  using enum note::StateCopied::Extent;
  if (!source.state || !saved_->state) return std::nullopt;
  const Dialect& dialect = *spec_.dialect;
  Merge merge = merge_states(dialect, history_of(source), history_of(*saved_), kept_variables());
  if (source.has_exit_trap && std::ranges::count(merge.left_behind, "traps") == 0)
    merge.left_behind.emplace_back("traps");
  // It names a terminal, and the copy has its own.
  if (merge.chosen.contains("GPG_TTY"))
    merge.change.variables.set["GPG_TTY"] = dialect.set_variable("GPG_TTY", terminal);

  saved_->options = source.options;
  saved_->start.chosen = std::move(merge.chosen);
  saved_->start.chosen.insert(spec_.requested.begin(), spec_.requested.end());
  restore_ = {
      {id, dialect.state().saves_all_state() ? all : exports, source.age, {}, std::move(merge.left_behind)},
      std::move(merge.change),
      source};
  return dialect.state().restore_state(restore_->change);
}

std::optional<std::string> StateKeeper::adopt(const Variables& inherited) {
  const Variables before = std::exchange(inherited_, inherited);
  if (!saved_->state) return std::nullopt;
  Names kept = kept_variables();
  for (const auto& [name, value] : spec_.variables) kept.insert(name);
  StateChange change = change_of_environment(*spec_.dialect, history_of(*saved_), before, inherited, kept);
  if (change.variables.set.empty() && change.variables.remove.empty()) return std::nullopt;
  adoption_ = std::move(change);
  return spec_.dialect->state().restore_state(*adoption_);
}

bool StateKeeper::take_in(const std::optional<std::string>& text) {
  auto state = text ? ShellState::parse(*text, pool_, saved_->state) : std::nullopt;
  outdated_ = !state || (outdated_ && !ShellState::is_whole(*text));
  if (state) saved_->state = std::move(state);
  return !outdated_;
}

std::optional<note::StateCopied> StateKeeper::collect(const std::optional<std::string>& text) {
  const StateFormat& format = spec_.dialect->state();
  const std::optional<ShellState> before = saved_->state;
  if (take_in(text)) {
    saved_->age = Age::current;
  } else {
    fall_behind();
  }
  if (std::exchange(is_first_save_, false) && saved_->state) saved_->start.state = *saved_->state;

  if (const auto adoption = std::exchange(adoption_, std::nullopt))
    record_adoption(format, *adoption, *before, *saved_->state, saved_->start);
  auto restore = std::exchange(restore_, std::nullopt);
  if (!restore) return std::nullopt;
  restore->note.missing = not_restored(format, restore->change, *restore->source.state, *saved_->state);
  return std::move(restore->note);
}

void StateKeeper::pass_on(const SavedState& source) {
  SavedState passed = source;
  passed.restores_asked = saved_->restores_asked;
  *saved_ = std::move(passed);
  restore_.reset();
}

}  // namespace shell_registry
