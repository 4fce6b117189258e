#include "shell_registry/driver/saved_state.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/ascii.hpp"

namespace shell_registry {
namespace {

using Age = note::StateCopied::Age;

/// How long a copy waits for `nvm use && server` to reach the server.
constexpr Duration change_wait = std::chrono::seconds(2);
/// How long a copy waits for `mkdir x && cd x && server` to reach the server, and for a command that may be
/// nothing but a change.
constexpr Duration quick_program_wait = std::chrono::milliseconds(300);

/// States of this size take some ten milliseconds to compare.
constexpr std::size_t large_state_bytes = std::size_t{1} << 20;

bool is_large(const SavedState& saved) {
  return saved.state->bytes() + saved.start.state.bytes() + saved.start.chosen->size() > large_state_bytes;
}

SharedText with_lines(std::string lines, const auto& more) {
  for (const std::string& line : more) lines.append(line) += '\n';
  return std::make_shared<const std::string>(std::move(lines));
}

StateHistory history_of(const SavedState& saved) {
  return {saved.start, *saved.state};
}

}  // namespace

StateKeeper::StateKeeper(const ShellSpec& spec, TextPool& pool) : spec_(spec), pool_(pool) {
  saved_->start.chosen = with_lines({}, spec.requested);
  saved_->directory = spec.directory;
}

/// The variables that a restore leaves alone: those that describe the process and not the work, and those
/// that the caller chose for this shell.
Names StateKeeper::kept_variables() const {
  Names kept{"PWD", "SHLVL", "_"};
  kept.insert(spec_.requested.begin(), spec_.requested.end());
  if (spec_.writable) kept.insert({"TMPDIR", "TMPPREFIX"});
  return kept;
}

PreparedCommand StateKeeper::begin_command(std::string_view text, Time now) {
  PreparedCommand command = saved_->state && !outdated_
                                ? spec_.dialect->state().prepare(text, *saved_->state, saved_->options)
                                : PreparedCommand{std::string(text)};
  if (may_change_unseen()) command.change = Change::anything;
  saved_->may_be_stale = false;
  stages_ = command.stages;
  change_ = command.change;
  names_ = command.names;
  if (change_ == Change::nothing) stages_.front().steady = true;
  if (!outdated_) saved_->age = Age::before_command;
  enter_stage(0, false, now);
  return command;
}

void StateKeeper::on_checkpoint(int number, std::string_view flags, ControlChannel& control, Time now) {
  if (std::cmp_less_equal(number, stage_) || std::cmp_greater_equal(number, stages_.size())) return;

  if (base::is_one_of('s', flags) && take_in(control.take_checkpoint(number, ShellState::max_bytes)))
    saved_->age = Age::earlier_in_command;
  enter_stage(static_cast<std::size_t>(number), base::is_one_of('f', flags), now);
}

void StateKeeper::enter_stage(std::size_t number, bool calls_function, Time now) {
  stage_ = number;
  const bool steady = stages_[number].steady && !calls_function;
  has_saved_everything_ = steady && stages_[number].final && !may_change_unseen();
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

bool StateKeeper::may_change_unseen() const {
  return outdated_ || (saved_->state && saved_->state->traps_signals());
}

/// Notes that the shell may have changed since it saved its state.
void StateKeeper::fall_behind() {
  if (saved_->age == Age::current) saved_->age = stage_ == 0 ? Age::before_command : Age::earlier_in_command;
}

Change StateKeeper::end_command() {
  const bool is_saved = change_ == Change::nothing || has_saved_everything_;
  stages_.clear();
  saved_->unsettled_until = {};
  saved_->may_be_stale = may_change_unseen();
  if (is_saved) return Change::nothing;
  fall_behind();
  return outdated_ ? Change::anything : change_;
}

std::string StateKeeper::save(std::string_view file, Change unsaved) const {
  const StateFormat& format = spec_.dialect->state();
  return unsaved == Change::variables && !names_.empty() ? format.save_names(file, names_)
                                                         : format.save_state(file, unsaved);
}

void StateKeeper::lose_track() {
  names_.clear();
  if (saved_->state) saved_->state->room_for_updates = 0;
}

void StateKeeper::restore(const std::string& id, const SavedState& source, const std::string& terminal,
                          const std::function<void(std::string)>& done) {
  using enum note::StateCopied::Extent;
  const Dialect* dialect = spec_.dialect;
  const auto edit = std::make_shared<Edit>(
      Edit{*saved_, source, {id, dialect->state().saves_all_state() ? all : exports, source.age}});
  errand_.start(is_large(source) || is_large(*saved_),
                [this, dialect, edit, terminal, done, kept = kept_variables(), requested = spec_.requested] {
                  Merge merge = merge_states(*dialect, history_of(*edit->source), history_of(edit->before),
                                             kept, terminal);
                  if (edit->source->has_exit_trap && std::ranges::count(merge.left_behind, "traps") == 0)
                    merge.left_behind.emplace_back("traps");
                  edit->note.left_behind = std::move(merge.left_behind);
                  edit->change = std::move(merge.change);
                  return [this, edit, done, chosen = with_lines(std::move(merge.chosen), requested),
                          text = dialect->state().restore_state(edit->change)]() mutable {
                    saved_->options = edit->source->options;
                    saved_->start.chosen = chosen;
                    edit_ = edit;
                    done(std::move(text));
                  };
                });
}

void StateKeeper::adopt(const Variables& inherited, const std::function<void(std::string)>& done) {
  const Variables before = std::exchange(inherited_, inherited);
  if (!saved_->state) return;
  Names kept = kept_variables();
  for (const auto& [name, value] : spec_.variables) kept.insert(name);
  const auto edit = std::make_shared<Edit>(Edit{*saved_});
  errand_.start(
      is_large(*saved_),
      [this, dialect = spec_.dialect, edit, before, inherited, kept, done]() -> base::Errand::Sequel {
        edit->change = change_of_environment(*dialect, history_of(edit->before), before, inherited, kept);
        if (edit->change.variables.set.empty() && edit->change.variables.remove.empty()) return [] {};
        return [this, edit, done, text = dialect->state().restore_state(edit->change)]() mutable {
          edit_ = edit;
          done(std::move(text));
        };
      });
}

bool StateKeeper::take_in(const std::optional<std::string>& text) {
  auto state = text ? ShellState::parse(*text, pool_, saved_->state) : std::nullopt;
  outdated_ = !state || (outdated_ && !ShellState::is_whole(*text));
  if (state) saved_->state = std::move(state);
  if (outdated_) saved_->age = Age::unsaved;
  return !outdated_;
}

void StateKeeper::collect(const std::optional<std::string>& text,
                          const std::function<void(std::optional<note::StateCopied>)>& done) {
  if (take_in(text)) saved_->age = Age::current;
  if (std::exchange(is_first_save_, false) && saved_->state) saved_->start.state = *saved_->state;
  saved_->may_be_stale = may_change_unseen();
  if (!edit_) return done(std::nullopt);

  const bool is_long = is_large(*saved_) || is_large(edit_->source ? *edit_->source : edit_->before);
  errand_.start(is_long,
                [this, format = &spec_.dialect->state(), edit = std::exchange(edit_, nullptr),
                 after = *saved_, done]() mutable -> base::Errand::Sequel {
                  if (!edit->source) {
                    record_adoption(*format, edit->change, *edit->before.state, *after.state, after.start);
                    return [this, done, start = std::move(after.start)] {
                      saved_->start = start;
                      done(std::nullopt);
                    };
                  }
                  note::StateCopied verdict = edit->note;
                  verdict.missing = not_restored(*format, edit->change, *edit->source->state, *after.state);
                  return [done, verdict] { done(verdict); };
                });
}

void StateKeeper::collect_last(const std::optional<std::string>& text) {
  fall_behind();
  const Age age = saved_->age;
  saved_->age = take_in(text) ? Age::current : age;
  if (is_first_save_ && saved_->state) saved_->start.state = *saved_->state;
}

void StateKeeper::pass_on(const SavedState& source) {
  SavedState passed = source;
  passed.restores_asked = saved_->restores_asked;
  *saved_ = std::move(passed);
  edit_.reset();
}

}  // namespace shell_registry
