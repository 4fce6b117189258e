#include "shell_registry/shell/job_watch.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {
namespace {

constexpr Duration job_look_gap = std::chrono::milliseconds(100);

}  // namespace

void JobWatch::add(const std::shared_ptr<Command>& command, const OomWatch& oom, ProcessTree& tree,
                   Time now) {
  command->jobs = tree.jobs_left();
  if (watched_.size() + command->jobs.size() > max_jobs) drop_ended(tree, now);
  command->jobs.resize(std::min(command->jobs.size(), max_jobs - watched_.size()));
  for (const Job& job : command->jobs)
    watched_.push_back({job, command, watched_.size() < max_exit_codes ? tree.follow(job) : nullptr, oom});
}

bool JobWatch::explain_stop(int job, const Note& reason) {
  const auto watched = std::ranges::find(watched_, job, [](const Watched& each) { return each.job.pid; });
  if (watched == watched_.end()) return false;
  // A KILL may follow, which is ours and must not be reported as the kernel's.
  watched->oom = {};
  const auto command = watched->command.lock();
  if (command) command->feed->add(reason);
  return command != nullptr;
}

Time JobWatch::look(ProcessTree& tree, Time now) {
  if (watched_.empty()) return Time::max();
  if (now >= next_look_) drop_ended(tree, now);
  return next_look_;
}

void JobWatch::drop_ended(ProcessTree& tree, Time now) {
  next_look_ = now + job_look_gap;
  std::erase_if(watched_, [&](const Watched& watched) {
    if (tree.still_runs(watched.job)) return false;
    if (const auto command = watched.command.lock()) {
      std::erase_if(command->jobs, [&](const Job& job) { return job.pid == watched.job.pid; });
      const auto exit_code = watched.exit_code ? watched.exit_code() : std::nullopt;
      command->feed->add(note::JobEnded{watched.job.label(), exit_code});
      if (watched.oom.struck_job(tree, exit_code)) command->feed->add(note::OutOfMemory{});
      ++command->ended_jobs;
      command->last_job_ended = now;
    }
    return true;
  });
}

void JobWatch::forget_all() {
  for (const Watched& watched : std::exchange(watched_, {})) {
    if (const auto command = watched.command.lock()) command->jobs.clear();
  }
}

}  // namespace shell_registry
