#include "shell_registry/host/posix/session_tracker.hpp"

#include <utility>

#include <unistd.h>

#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {
namespace {

constexpr int max_rounds = 16;

}  // namespace

Snapshot SessionTracker::snapshot() {
  const Epoch epoch = now();
  if (os::dates_processes() && epoch.last_pid != 0) return {epoch};
  return {epoch, members_except_shell()};
}

Snapshot SessionTracker::snapshot_after_idling() {
  Snapshot present = snapshot();
  if (!present.members && known_.size() == 1 && last_look_.tick != 0)
    look_before_ = last_look_ = present.epoch;
  return present;
}

void SessionTracker::add_newcomers(Epoch until) {
  for (const int pid : pids_between(look_before_, until)) {
    if (::getsid(pid) == leader_) known_.insert(pid);
  }
  look_before_ = std::exchange(last_look_, until);
  // However long ago that look was, this one has covered the time since.
  look_before_.tick = until.tick;
}

std::vector<Process> SessionTracker::members_except_shell() {
  std::vector<Process> found;
  // A process may fork and exit during a round. Its child shows in the next.
  for (int round = 0; round < max_rounds; ++round) {
    add_newcomers(now());
    found.clear();
    const auto gone = std::erase_if(known_, [&](int pid) {
      if (pid == leader_) return false;
      auto process = ::getsid(pid) == leader_ ? os::read_process(pid) : std::nullopt;
      if (!process || process->session != leader_) return true;
      found.push_back(std::move(*process));
      return false;
    });
    if (gone == 0 || (last_look_.last_pid != 0 && now().last_pid == last_look_.last_pid)) break;
  }
  return found;
}

std::vector<Process> SessionTracker::members() {
  std::vector<Process> found = members_except_shell();
  if (auto leader = os::read_process(leader_)) found.push_back(std::move(*leader));
  return found;
}

}  // namespace shell_registry
