#include "shell_registry/core/command_wait.hpp"

#include <algorithm>

namespace shell_registry {

Wait::Wait(std::shared_ptr<Shell> shell, std::shared_ptr<Command> command, Terms terms, Time now)
    : shell_(std::move(shell)), command_(std::move(command)), terms_(std::move(terms)), began_(now) {
  if (command_ && terms_.pattern) watch_ = command_->output->watch(*terms_.pattern);
}

std::optional<Outcome<CommandResult>> Wait::poll(Time now, Time& wake) {
  if (!command_) return conclude(Excerpt());
  if (command_->refusal) return *std::exchange(command_->refusal, std::nullopt);
  if (!reader_) {
    if (!is_over(now, wake)) return std::nullopt;
    if (!terms_.selection) return conclude(std::nullopt);
    reader_ = command_->output->select(*terms_.selection);
  }
  if (auto excerpt = reader_->step()) return conclude(std::move(excerpt));
  if (now >= terms_.limit + std::chrono::seconds(5))
    return error::Failed{"The search took too long. Try a simpler pattern."};
  wake = now;
  return std::nullopt;
}

bool Wait::is_over(Time now, Time& wake) {
  if (watch_ && !matched_) {
    const bool on_screen = command_->begun && !command_->end;
    const auto state = watch_->step(on_screen ? shell_->console().terminal().alternate_text() : "");
    matched_ = state == Output::Watch::State::matched;
    if (state == Output::Watch::State::behind && now < terms_.limit && (command_->end || !terms_.patience)) {
      wake = now;
      return false;
    }
    if (state == Output::Watch::State::behind) wake = now;
    if (matched_) command_->timeout.reset();
  }
  if (command_->end || has_happened()) return true;

  if (terms_.patience && (command_->submitted || *terms_.patience == Duration::zero())) {
    const Time deadline = std::max(began_, command_->submitted.value_or(began_)) + *terms_.patience;
    if (now >= deadline) {
      if (terms_.on_impatience) terms_.notices.push_back(*terms_.on_impatience);
      return true;
    }
    wake = std::min(wake, deadline);
  }
  if (now >= terms_.limit) {
    terms_.notices.emplace_back(notice::WaitLimit{});
    return true;
  }
  wake = std::min(wake, terms_.limit);
  return false;
}

bool Wait::has_happened() const {
  if (shell_->stopping()) return false;
  if (matched_) return true;
  if (terms_.until == Until::begun) return command_->begun;
  // A stop is over and the command is not: say so, instead of waiting on.
  if (command_->stopped_as && (terms_.until == Until::stop_fails || !command_->notices.empty())) return true;

  if (shell_->status() != ShellStatus::waiting_for_input) return false;
  const Console& console = shell_->console();
  if (terms_.until == Until::new_input && console.wait_reported()) return false;
  return console.wait()->certain || !terms_.pattern;
}

CommandResult Wait::conclude(std::optional<Excerpt> selected) {
  CommandResult result = shell_->report(command_.get(), terms_.screen);
  if (selected) {
    result.output = std::move(*selected);
  } else if (terms_.silence) {
    result.output = command_->output->take_silently();
  } else {
    result.output = command_->output->take_unread(terms_.max_chars, terms_.max_lines);
  }
  if (terms_.pattern) result.matched = matched_;
  if (terms_.directory_before) result.directory_before = command_->directory_before;
  result.notices.insert(result.notices.begin(), terms_.notices.begin(), terms_.notices.end());
  return result;
}

}  // namespace shell_registry
