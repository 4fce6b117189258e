#include "shell_registry/core/command_wait.hpp"

#include <algorithm>

#include "shell_registry/core/undo.hpp"

namespace shell_registry {
namespace {

constexpr Duration catch_up_time = std::chrono::seconds(1);

}  // namespace

CommandWait::CommandWait(std::shared_ptr<Shell> shell, std::shared_ptr<Command> command, Options options,
                         Time now)
    : shell_(std::move(shell)), command_(std::move(command)), options_(std::move(options)), began_(now) {
  if (command_ && options_.pattern) watch_ = command_->output->watch(*options_.pattern);
}

std::optional<Outcome<CommandResult>> CommandWait::poll(Time now, Time& wake) {
  if (!command_) return conclude(Excerpt());
  if (command_->refusal) {
    if (keeps_undo_) undo_ = undo_for_report(command_);
    command_->end_reported = true;
    return *command_->refusal;
  }
  if (!reader_) {
    if (!is_over(now, wake)) return std::nullopt;
    if (!options_.selection) return conclude(std::nullopt);
    reader_ = command_->output->select(*options_.selection);
    options_.limit = std::max(options_.limit, now);
  }
  if (auto excerpt = reader_->step()) return conclude(std::move(excerpt));
  if (now >= options_.limit + std::chrono::seconds(5))
    return error::Failed{"The search took too long. Try a simpler pattern."};
  wake = now;
  return std::nullopt;
}

bool CommandWait::is_over(Time now, Time& wake) {
  if (watch_ && !matched_) {
    const bool on_screen = command_->begun && !command_->end;
    const auto state = watch_->step(on_screen ? shell_->console().terminal().alternate_text() : "");
    matched_ = state == Output::Watch::State::matched;
    const bool behind = state == Output::Watch::State::behind;
    if (behind) wake = now;
    // No match is reported only once all has been searched, unless a running command prints faster than that.
    const bool outrun =
        !command_->end && options_.max_time && now >= began_ + *options_.max_time + catch_up_time;
    if (behind && now < options_.limit && !outrun) return false;
    if (matched_ && !command_->end) shell_->lift_timeout();
  }
  if (command_->end || has_happened()) return true;

  if (options_.max_time && (command_->submitted || *options_.max_time == Duration::zero())) {
    const Time deadline = std::max(began_, command_->submitted.value_or(began_)) + *options_.max_time;
    if (now >= deadline) {
      if (options_.on_max_time) options_.notices.push_back(*options_.on_max_time);
      return true;
    }
    wake = std::min(wake, deadline);
  }
  if (now >= options_.limit) {
    options_.notices.emplace_back(notice::WaitLimit{});
    return true;
  }
  wake = std::min(wake, options_.limit);
  return false;
}

bool CommandWait::has_happened() const {
  if (shell_->stopping()) return false;
  if (matched_) return true;
  if (options_.until == Until::begun) return command_->begun;
  // The command has survived an attempt to stop it. Say so now, instead of waiting on.
  if (command_->stopped_as && (options_.until == Until::stop_fails || !command_->notices.empty()))
    return true;

  if (!shell_->asks()) return false;
  const Console& console = shell_->console();
  if (options_.until == Until::new_input && console.wait_reported() && !command_->question_lost) return false;
  return console.wait()->certain || !options_.pattern;
}

void CommandWait::add_findings(CommandResult& result) const {
  const auto matched_end = matched_ ? watch_->matched_end() : std::nullopt;
  if (const auto printed = matched_end ? command_->print_times.of(*matched_end) : std::nullopt;
      printed && *printed < began_)
    result.findings.emplace_back(finding::MatchedEarlier{began_ - *printed});
  if (command_->output->take_overwritten_records())
    result.findings.emplace_back(finding::RecordsOverwritten{});
  if (const std::string_view refusal = command_->noclobber_message;
      !refusal.empty() && result.output.text.find(refusal) != std::string::npos) {
    result.findings.emplace_back(finding::OverwriteRefused{});
  }
}

CommandResult CommandWait::conclude(std::optional<Excerpt> selected) {
  if (keeps_undo_ && command_) undo_ = undo_for_report(command_);
  CommandResult result = shell_->report(command_.get(), options_.screen);
  if (selected) {
    result.output = std::move(*selected);
  } else if (options_.silence) {
    result.output = command_->output->take_silently();
  } else {
    result.output = command_->output->take_unread(options_.max_chars, options_.max_lines, options_.brief);
  }
  if (options_.pattern) result.matched = matched_;
  // A grep or a page is about the text, and a command that has only just begun has done nothing yet.
  if (options_.selection && !options_.screen) result.screen.reset();
  if (options_.until == Until::begun)
    std::erase_if(result.findings,
                  [](const Finding& each) { return std::holds_alternative<finding::Liveness>(each); });
  if (command_) add_findings(result);
  if (options_.directory_before) result.directory_before = command_->directory_before;
  result.notices.insert(result.notices.begin(), options_.notices.begin(), options_.notices.end());
  return result;
}

}  // namespace shell_registry
