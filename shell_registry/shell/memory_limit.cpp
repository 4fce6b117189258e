#include "shell_registry/shell/memory_limit.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {
namespace {

/// Looks come sooner as the limit gets nearer, on the assumption that memory fills no faster than this.
constexpr std::uint64_t bytes_filled_a_millisecond = std::uint64_t{4} << 20U;
constexpr Duration shortest_memory_gap = std::chrono::milliseconds(20);
constexpr Duration longest_memory_gap = std::chrono::milliseconds(250);
/// A look at gigabytes of shared memory is slow, so the next waits this many times as long as it took.
constexpr int rests_after_weighing = 4;
constexpr Duration longest_rest_after_weighing = std::chrono::seconds(1);
/// A shell heeds a stop only between statements, and one statement may make several copies of a large value.
/// So the shell may pass the limit by as much again, and at least by this, before it is killed.
constexpr std::uint64_t least_shell_overrun = std::uint64_t{1} << 30U;

}  // namespace

void MemoryLimit::begin_command(ProcessTree& tree) {
  command_ = Standing::within;
  shell_before_ = tree.shell_memory();
  // A quick command is never looked at, but a series of them must not put off the look at the jobs.
  const Time now = loop_.now();
  if (due_ < now || due_ > now + shortest_memory_gap) due_ = now + shortest_memory_gap;
}

MemoryLimit::Overruns MemoryLimit::enforce(ProcessTree& tree, Work work) {
  const Time began = loop_.now();
  ShellMemoryUse use = tree.measure_memory(limit_, work != Work::none);
  const Duration rest = std::min(rests_after_weighing * (loop_.now() - began), longest_rest_after_weighing);
  const bool is_limited = work == Work::command || work == Work::stopping_command;
  use.command.bytes = is_limited ? since_command_began(use.command.bytes) : 0;

  Overruns overruns;
  if (is_limited) enforce_on_command(tree, use.command, work, overruns);
  enforce_on_jobs(tree, use.jobs, overruns);
  due_ = loop_.now() + std::max(rest, time_to_reach_limit(use));
  return overruns;
}

void MemoryLimit::enforce_on_command(ProcessTree& tree, const MemoryUse& use, Work work, Overruns& overruns) {
  if (command_ == Standing::within || command_ == Standing::suspected) {
    const Standing next = command_ == Standing::within ? Standing::suspected : Standing::over;
    command_ = use.bytes > limit_ ? next : Standing::within;
    if (command_ == Standing::over) overruns.command = {limit_, use.largest};
    // Kill nothing at this look. The shell must have its alert before its child dies, or it would go on to
    // the next statement.
    return;
  }
  if (work != Work::stopping_command || command_ == Standing::shell_killed || !is_far_over(use.bytes)) return;
  tree.stop(ProcessTree::Force::kill);
  if (since_command_began(tree.shell_memory()) > limit_ + std::max(limit_, least_shell_overrun)) {
    tree.kill_shell();
    command_ = Standing::shell_killed;
    overruns.shell_killed = true;
  }
}

void MemoryLimit::enforce_on_jobs(ProcessTree& tree, const std::map<int, MemoryUse>& jobs,
                                  Overruns& overruns) {
  const Time now = loop_.now();
  const auto earlier = std::exchange(large_jobs_, {});
  for (const auto& [pid, use] : jobs) {
    const auto known = earlier.find(pid);
    if (known != earlier.end() && known->second.kill_at) {
      large_jobs_.insert(*known);
      if (now >= *known->second.kill_at || is_far_over(use.bytes))
        tree.stop_job(pid, ProcessTree::Force::kill);
    } else if (use.bytes > limit_ && known != earlier.end()) {
      large_jobs_[pid] = {.kill_at = now + grace_};
      tree.stop_job(pid, ProcessTree::Force::terminate);
      overruns.jobs[pid] = {limit_, use.largest, true};
    } else if (use.bytes > limit_) {
      large_jobs_[pid] = {};
    }
  }
}

std::uint64_t MemoryLimit::since_command_began(std::uint64_t bytes) const {
  return bytes - std::min(bytes, shell_before_);
}

Duration MemoryLimit::time_to_reach_limit(const ShellMemoryUse& use) const {
  std::uint64_t most = use.command.bytes;
  for (const auto& [pid, job] : use.jobs) most = std::max(most, job.bytes);
  const std::chrono::milliseconds time((limit_ - std::min(limit_, most)) / bytes_filled_a_millisecond);
  return std::clamp<Duration>(time, shortest_memory_gap, longest_memory_gap);
}

}  // namespace shell_registry
