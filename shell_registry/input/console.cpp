#include "shell_registry/input/console.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "shell_registry/input/prompts.hpp"

namespace shell_registry {
namespace {

/// The most that is kept of the terminal's answers to queries. A binary file that is printed may hold any
/// number of queries, and nobody reads the answers.
constexpr std::size_t max_answer_bytes = 2048;
constexpr std::size_t max_piped_bytes = 4096;
/// The longest output that may be one turn of a spinner, with its words and colours.
constexpr std::size_t max_spinner_bytes = 300;
constexpr Duration spinner_look_gap = std::chrono::milliseconds(50);

}  // namespace

Console::Shown Console::show(std::string_view bytes, Time now) {
  const std::string_view shown = echo_.filter(bytes);
  const std::string answers = terminal_.feed(shown);
  if (answers_.size() + answers.size() <= max_answer_bytes) answers_ += answers;
  detector_.on_output(now);
  // A program that draws on the whole screen may change anything, wherever its cursor rests.
  const bool may_be_spinner = shown.size() <= max_spinner_bytes &&
                              shown.find('\n') == std::string_view::npos && !terminal_.on_alternate_screen();
  if (!may_be_spinner) liveness_.on_output(now);
  // Reading the cursor's line makes the screen catch up, which is too slow to do for each short piece of a
  // flood.
  if (may_be_spinner && now - liveness_.printed() >= spinner_look_gap)
    liveness_.on_redraw(terminal_.cursor_line(), now);
  return {shown, answers.empty() ? std::nullopt : std::optional<int>(terminal_.cursor_row())};
}

void Console::show_piped(std::string_view bytes, Time now) {
  bytes.remove_prefix(bytes.size() - std::min(bytes.size(), max_piped_bytes));
  // Nothing reads the answers to queries, and nothing draws.
  std::ignore = terminal_.feed(bytes.substr(0, terminal_.affordable(bytes)));
  detector_.on_output(now);
  liveness_.on_output(now);
}

bool Console::type(std::vector<std::string> pieces, Time now) {
  if (!queue_.queue(std::move(pieces))) return false;
  typed_ = true;
  detector_.on_stimulus(now);
  return true;
}

bool Console::hides_input(const TerminalModes& modes) {
  return modes.hides_input() ||
         (!modes.echo && asks_for_password(terminal_.cursor_line(), terminal_.on_alternate_screen()));
}

bool Console::at_shell_prompt(const Tty& tty) {
  return !hides_input(tty) && !terminal_.full_screen() &&
         (terminal_.takes_pastes() || terminal_.cursor_after_text()) &&
         is_shell_prompt(terminal_.cursor_line(), terminal_.takes_pastes());
}

bool Console::at_launchers_prompt(const Tty& tty) {
  if (!at_shell_prompt(tty)) return false;
  return tty.modes().value_or(TerminalModes{}).relayed ||
         (wait() && ends_like_bourne_prompt(terminal_.cursor_line()));
}

void Console::begin_command(Time now) {
  answers_.clear();
  queue_.clear();
  typed_ = false;
  liveness_ = LivenessMeter(now);
  detector_.on_command(now);
}

std::size_t Console::end_command(Tty& tty) {
  const std::size_t unread = pending_input(tty);
  answers_.clear();
  queue_.clear();
  terminal_.restore();
  detector_.on_command_end();
  typed_ = false;
  return unread;
}

Time Console::advance(Tty& tty, Time now) {
  // While the terminal echoes, an answer would turn up in the output, so it is held until a program reads.
  if (!answers_.empty() && !tty.modes().value_or(TerminalModes{.echo = false}).echo) answer_queries(tty, now);
  if (queue_.type(tty, now)) detector_.on_stimulus(now);
  return queue_.next_try(now);
}

Time Console::next_sample(bool asked) const {
  return asked || !answers_.empty() ? detector_.next_sample() : Time::max();
}

std::optional<WaitDetector::Sample> Console::sample(ShellProcess& process, Time now) {
  // Ask about the input before the threads. If the input had been read by then, a thread that is found
  // blocked has begun its next wait.
  const bool has_input = pending_input(process.tty()) > 0;
  Activity activity = process.tree().inspect();
  liveness_.on_look(activity, now);
  const bool unwatched = activity.input == Activity::Input::none;
  if (has_input || (unwatched && (activity.running || activity.ticking))) return std::nullopt;
  const TerminalModes modes = process.tty().modes().value_or(TerminalModes{});
  if (unwatched) {
    // The clients of tmux and screen, and an ssh that shares a connection, hand the terminal to a process
    // outside the session. All that shows here is a terminal that is set up for keys.
    if (modes.canonical || !(modes.relayed || terminal_.full_screen())) return std::nullopt;
    activity.input = Activity::Input::unknown;
  }
  return {{activity, modes}};
}

void Console::judge(std::optional<WaitDetector::Sample> sample, Tty& tty, Time now) {
  // Answer queries here only if a program is seen to wait. `unknown` may be a program that has just ended,
  // and the answer would then be echoed as output.
  const bool is_seen_waiting = sample && sample->activity.input != Activity::Input::unknown;
  if (is_seen_waiting && !answers_.empty()) return answer_queries(tty, now);
  if (sample) sample->invites_input = terminal_.full_screen() || terminal_.cursor_after_text();
  if (sample) sample->has_had_input = typed_;
  detector_.on_sample(sample, now);
  if (detector_.wait() && !answers_.empty()) return answer_queries(tty, now);
  if (sample && detector_.wait() && hides_input(sample->modes)) detector_.mark_secret();
}

std::size_t Console::pending_input(const Tty& tty) const {
  return typed_ ? queue_.queued() + tty.unread_input().value_or(0) : 0;
}

void Console::answer_queries(Tty& tty, Time now) {
  tty.type(answers_);
  answers_.clear();
  detector_.on_stimulus(now);
}

}  // namespace shell_registry
