#include "shell_registry/input/wait_detector.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {
namespace {

using namespace std::chrono_literals;

// How long a program must have been quiet, by how much doubt there is.
constexpr Duration quiet_briefly = 30ms;
constexpr Duration quiet_soon = 400ms;
constexpr Duration quiet_later = 1200ms;

constexpr Duration shortest_gap = 400us;
/// The first look comes this long after a command's start. A short command is over by then, and a look would
/// only have slowed it.
constexpr Duration first_gap = 2ms;
constexpr Duration longest_gap = 150ms;

struct Threshold {
  Duration quiet_for;
  bool certain = false;
};

/// For a program at rest on a kernel that can't tell `cat` from `sleep`. Nothing is certain there.
std::optional<Threshold> judge_by_terminal(const WaitDetector::Sample& sample) {
  const bool raw = !sample.modes.canonical;
  const bool shell_may_read = sample.activity.estimate == Activity::Estimate::shell_may_read;
  if (sample.modes.hides_input()) return Threshold{sample.invites_input ? quiet_briefly : quiet_soon};
  if (sample.invites_input && (raw || shell_may_read)) return Threshold{quiet_soon};
  if (sample.invites_input || raw || shell_may_read) return Threshold{quiet_later};
  return std::nullopt;
}

std::optional<Threshold> judge(const WaitDetector::Sample& sample) {
  const auto& [input, running, ticking, written, work, out_of_sight, estimate] = sample.activity;
  const bool raw = !sample.modes.canonical;
  if (input == Activity::Input::reading) return Threshold{running || ticking ? quiet_soon : 0s, !running};
  if (input == Activity::Input::none || running) return std::nullopt;

  if (estimate != Activity::Estimate::not_needed) return judge_by_terminal(sample);
  if (input == Activity::Input::unknown) {
    if (sample.modes.hides_input()) return Threshold{quiet_briefly, true};
    // Raw mode alone means nothing here: sudo keeps the terminal raw while its command runs.
    if (!sample.invites_input) return std::nullopt;
    return Threshold{out_of_sight && sample.has_had_input ? quiet_soon : quiet_later};
  }
  const bool nothing_else_to_do = input == Activity::Input::listening && !ticking;
  if (sample.invites_input) return Threshold{nothing_else_to_do ? quiet_briefly : quiet_soon};
  if (raw) return Threshold{nothing_else_to_do ? quiet_soon : quiet_later};
  return std::nullopt;
}

}  // namespace

void WaitDetector::on_command(Time now) {
  on_stimulus(now);
  first_sample_ = now + first_gap;
}

void WaitDetector::on_command_end() {
  events_ = std::exchange(*this, {}).events_;
}

void WaitDetector::on_stimulus(Time now) {
  stimulus_ = last_sample_ = now;
  written_.reset();
  on_output(now);
}

void WaitDetector::on_output(Time now) {
  last_output_ = now;
  last_event_ = {++events_, now};
  seemed_to_wait_ = false;
  wait_.reset();
}

void WaitDetector::on_sample(const std::optional<Sample>& sample, Time now) {
  const auto threshold = sample ? judge(*sample) : std::nullopt;
  const auto written = threshold ? sample->activity.written : std::nullopt;
  // The waiting processes have written nothing since the last sample, so any output was a job's, and it is
  // still the same wait.
  if (written && written == written_) {
    last_event_ = event_at_sample_;
    seemed_to_wait_ = true;
  }
  written_ = written;
  event_at_sample_ = last_event_;
  if (sample && sample->activity.running && sample->activity.estimate != Activity::Estimate::not_needed &&
      sample->activity.input == Activity::Input::unknown)
    worked_ = now;
  // Anything but a lone blocked read must be seen twice, since one glance may have caught a working program
  // at rest.
  const bool confirmed = threshold && (threshold->quiet_for == 0s || seemed_to_wait_);
  wait_.reset();
  if (confirmed && now - std::max(last_event_.at, worked_) >= threshold->quiet_for) {
    wait_ = {.certain = threshold->certain,
             .secret = sample->modes.hides_input(),
             .has_other_work = threshold->quiet_for > 0s};
  }
  seemed_to_wait_ = threshold.has_value();
  last_sample_ = now;
}

Time WaitDetector::next_sample() const {
  // Back off with the silence, and less steeply with the time since the stimulus, for chatty programs.
  const Duration gap = std::max((last_sample_ - last_output_) / 3, (last_sample_ - stimulus_) / 20);
  const Time due = std::max(last_sample_ + std::max(gap, shortest_gap), last_output_ + shortest_gap);
  return std::max(first_sample_, std::min(due, last_sample_ + longest_gap));
}

}  // namespace shell_registry
