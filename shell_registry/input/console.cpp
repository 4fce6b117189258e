#include "shell_registry/input/console.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

/// Answers to queries that nobody reads, as when a binary file is printed, stop here.
constexpr std::size_t max_answer_bytes = 2048;

}  // namespace

Console::Shown Console::show(std::string_view bytes, Time now) {
  const std::string_view shown = echo_.filter(bytes);
  const std::string answers = terminal_.feed(shown);
  if (answers_.size() + answers.size() <= max_answer_bytes) answers_ += answers;
  detector_.on_output(now);
  wait_reported_ = false;
  return {shown, answers.empty() ? std::nullopt : std::optional<int>(terminal_.cursor_row())};
}

bool Console::type(std::vector<std::string> pieces, Time now) {
  if (!queue_.queue(std::move(pieces))) return false;
  typed_ = true;
  wait_reported_ = false;
  detector_.on_stimulus(now);
  return true;
}

void Console::begin_command(Time now) {
  answers_.clear();
  wait_reported_ = false;
  detector_.on_stimulus(now);
}

std::size_t Console::end_command(Pty& pty) {
  const std::size_t unread = pending_input(pty);
  answers_.clear();
  queue_.clear();
  terminal_.restore();
  detector_ = {};
  typed_ = false;
  return unread;
}

Time Console::advance(Pty& pty, Time now, bool asked) {
  // While the terminal echoes, an answer would turn up in the output: it waits for a reader.
  if (!answers_.empty() && !pty.modes().echo) answer_queries(pty, now);
  if (queue_.type(pty, now)) detector_.on_stimulus(now);

  if (!asked && answers_.empty()) return queue_.next_try(now);
  if (now >= detector_.next_sample()) sample(pty, now);
  return std::min(queue_.next_try(now), detector_.next_sample());
}

void Console::confirm(Pty& pty, Time now) {
  sample(pty, now);
  if (!wait()) sample(pty, now);
}

void Console::sample(Pty& pty, Time now) {
  // In this order: a thread that is blocked after the input was read has begun its next wait, and all that
  // it printed before that wait can be read now.
  if (pending_input(pty) > 0) return detector_.on_sample(std::nullopt, now);
  const Activity activity = pty.inspect();
  const TerminalModes modes = pty.modes();
  pty.drain();

  if (activity.input == Activity::Input::none) return detector_.on_sample(std::nullopt, now);
  if (!answers_.empty()) return answer_queries(pty, now);
  detector_.on_sample({{activity, modes, terminal_.full_screen() || terminal_.cursor_after_text()}}, now);
}

std::size_t Console::pending_input(const Pty& pty) const {
  return typed_ ? queue_.queued() + pty.unread_input() : 0;
}

void Console::answer_queries(Pty& pty, Time now) {
  pty.type(answers_);
  answers_.clear();
  detector_.on_stimulus(now);
}

}  // namespace shell_registry
