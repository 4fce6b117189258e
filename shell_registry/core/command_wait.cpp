#include "shell_registry/core/command_wait.hpp"

#include <algorithm>

#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

/// How long past `max_time` a `wait_for` may go on searching the output of a command that still runs.
constexpr Duration catch_up_time = std::chrono::seconds(1);
/// How long a result waits for its shell to save the variables, among which there may be new secrets.
constexpr Duration secrets_time = std::chrono::seconds(5);
/// How long a page or a grep may take, beyond the call's own limit.
constexpr std::chrono::seconds search_time{5};

}  // namespace

CommandWait::CommandWait(std::shared_ptr<Shell> shell, std::shared_ptr<Command> command, Options options,
                         Time now)
    : shell_(std::move(shell)), command_(std::move(command)), options_(std::move(options)), began_(now) {
  if (command_ && options_.pattern) watch_ = command_->output->watch(*options_.pattern);
}

std::optional<Outcome<CommandResult>> CommandWait::poll(Time now, Time& wake, Delivery* delivery) {
  if (!command_) return conclude(Excerpt());
  std::optional<Excerpt> selected;
  if (!command_->refusal) {
    if (!reader_ && !is_over(now, wake)) return std::nullopt;
    if (!reader_ && options_.selection) {
      reader_ = command_->output->select(*options_.selection);
      search_began_ = now;
    }
    if (reader_) selected = reader_->step();
    if (reader_ && !selected) {
      if (now >= std::max(limit(), search_began_) + search_time)
        return error::OverLimit{error::OverLimit::What::search_seconds, search_time.count()};
      wake = now;
      return std::nullopt;
    }
  }
  if (delivery != nullptr) delivery->add(command_->feed, command_->feed->hold());
  if (!command_->refusal) return conclude(std::move(selected));
  command_->feed->report(Feed::end);
  return *command_->refusal;
}

bool CommandWait::is_over(Time now, Time& wake) {
  if (watch_ && !matched_) {
    const bool on_screen = command_->begun && !command_->end;
    const auto state = watch_->step(on_screen ? shell_->commons().console.terminal().alternate_text() : "");
    matched_ = state == Output::Watch::State::matched;
    const bool behind = state == Output::Watch::State::behind;
    if (behind) wake = now;
    // Don't report "no match" until all output has been searched, unless a running command prints faster than
    // it can be searched.
    const bool outrun =
        !command_->end && options_.max_time && now >= began_ + *options_.max_time + catch_up_time;
    if (behind && now < limit() && !outrun) return false;
    command_->has_matched |= matched_;
    // A match lifts only this command's timeout. If it is a launcher, the innermost level's timeout belongs
    // to another command.
    if (matched_ && command_ == shell_->level().command()) shell_->level().lift_timeout();
  }
  if (command_->end) return !awaits_secrets(now, wake);
  if (has_happened()) return true;

  // `on_max_time` says that the command was left running, which would be untrue of one that is being stopped.
  const bool awaits_stop = options_.on_max_time && shell_->stopping();
  if (options_.max_time && !awaits_stop && (command_->submitted || *options_.max_time == Duration::zero())) {
    const Time deadline = std::max(began_, command_->submitted.value_or(began_)) + *options_.max_time;
    if (now >= deadline) {
      if (options_.on_max_time) options_.notes.push_back(*options_.on_max_time);
      return true;
    }
    wake = std::min(wake, deadline);
  }
  if (now >= limit()) {
    options_.notes.emplace_back(note::WaitLimit{});
    return true;
  }
  wake = std::min(wake, limit());
  return false;
}

/// Whether the result must wait until the shell has saved its variables. After `export TOKEN=$(login); echo
/// $TOKEN`, only that save shows that the output holds a secret.
bool CommandWait::awaits_secrets(Time now, Time& wake) const {
  const Time until = std::min(command_->end->at + secrets_time, limit());
  if (now >= until || command_->output->size() < Secrets::min_characters ||
      !shell_->commons().intake.has_more_to_learn(*shell_->level().driver().plan().saved()))
    return false;
  wake = std::min(wake, until);
  return true;
}

bool CommandWait::has_happened() const {
  if (shell_->stopping()) return false;
  if (matched_) return true;
  if (options_.until == Until::begun) return command_->begun;
  // The command has survived an attempt to stop it. Say so now, instead of waiting on.
  if (command_->stopped_as && (options_.until == Until::stop_fails ||
                               find_note<note::Unstoppable>(command_->feed->unsent_notes()) != nullptr))
    return true;

  if (!shell_->level().wants_answer()) return false;
  const Console& console = shell_->commons().console;
  if (options_.until == Until::new_input && !shell_->level().command()->feed->is_news(console.wait_number()))
    return false;
  return console.wait()->certain || !options_.pattern;
}

void CommandWait::add_notes(CommandResult& result) const {
  const auto matched_end = matched_ ? watch_->matched_end() : std::nullopt;
  if (const auto printed = matched_end ? command_->print_times.of(*matched_end) : std::nullopt;
      printed && *printed < began_)
    result.notes.emplace_back(note::MatchedEarlier{began_ - *printed});
  if (command_->output->take_overwritten_records()) result.notes.emplace_back(note::RecordsOverwritten{});
  if (const std::string_view refusal = command_->noclobber_message;
      !refusal.empty() && result.output.text.find(refusal) != std::string::npos) {
    result.notes.emplace_back(note::OverwriteRefused{});
  }
}

CommandResult CommandWait::conclude(std::optional<Excerpt> selected) {
  CommandResult result = report(*shell_, command_.get(), options_.reader, options_.screen);
  if (selected) {
    result.output = std::move(*selected);
  } else if (options_.silence) {
    result.output = command_->output->take_silently();
  } else {
    result.output = command_->output->take_unread(options_.max_chars, options_.max_lines, options_.cut_style,
                                                  command_->exit_code() == 0);
  }
  if (options_.pattern) result.matched = matched_;
  // A grep or a page asks for the transcript, so the screen is left out unless that was asked for too.
  if (options_.selection && !options_.screen) {
    result.screen.reset();
    result.highlights.clear();
  }
  // Leave out the note on what the command is doing if it has only just begun, or if the match shows that
  // already.
  if (options_.until == Until::begun || (matched_ && !command_->end))
    std::erase_if(result.notes,
                  [](const Note& each) { return std::holds_alternative<note::Liveness>(each); });
  if (command_) add_notes(result);
  if (options_.directory_before) result.directory_before = command_->directory_before;
  result.notes.insert(result.notes.begin(), options_.notes.begin(), options_.notes.end());
  return result;
}

}  // namespace shell_registry
