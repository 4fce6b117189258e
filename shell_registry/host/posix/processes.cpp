#include "shell_registry/host/posix/processes.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <utility>

#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/signals.hpp"
#include "base/posix/system.hpp"
#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {
namespace {

constexpr int max_catch_ups = 16;
/// Past this many pids, a listing is cheaper than trying each. Past this many ticks, the pids may have gone
/// all the way round.
constexpr int max_tried_pids = 1024;
constexpr std::uint64_t max_tried_ticks = 50;
/// Where there is no listing: the fewest pids that a system is taken to have, and the most that are all
/// tried. Trying these takes some 20 ms.
constexpr unsigned fewest_pids = 1U << 15;
constexpr unsigned max_swept_pids = 1U << 17;

void append_pids(std::vector<int>& pids, int after, int last) {
  for (int pid = after + 1; pid <= last; ++pid) pids.push_back(pid);
}

/// The pids to try on a system that lists no processes.
std::vector<int> possible_pids(Epoch since, Epoch now) {
  const auto highest = static_cast<unsigned>(std::max({since.last_pid, now.last_pid, int{::getpid()}}));
  const unsigned limit = std::max(fewest_pids, std::bit_ceil(highest + 1));
  const bool sweep = limit <= max_swept_pids || since.last_pid == 0 || now.last_pid == 0;
  const bool wrapped = now.last_pid < since.last_pid;
  std::vector<int> pids;
  append_pids(pids, sweep ? 0 : since.last_pid, sweep || wrapped ? static_cast<int>(limit) : now.last_pid);
  if (wrapped && !sweep) append_pids(pids, 0, now.last_pid);
  return pids;
}

/// The instant just before the oldest of these sessions began.
Epoch before_sessions(std::span<const int> sessions, Epoch now) {
  const auto age_order = [&](int session) { return std::pair(session <= now.last_pid, session); };
  return {.last_pid = std::ranges::min(sessions, {}, age_order) - 1};
}

/// Its oldest ancestor among these, or itself.
const Process& root_of(const Process& process, const std::map<int, const Process*>& by_pid) {
  const Process* root = &process;
  // The list is no snapshot, so a reused pid could close a cycle.
  for (auto steps = by_pid.size(); steps > 0 && by_pid.contains(root->parent); --steps) {
    root = by_pid.at(root->parent);
  }
  return *root;
}

Weight weigh_by(const std::vector<Process>& processes, std::uint64_t (*memory_of)(const Process&)) {
  Weight weight;
  std::uint64_t most = 0;
  for (const Process& process : processes) {
    const std::uint64_t bytes = memory_of(process);
    weight.bytes += bytes;
    if (bytes > most) weight.largest = process;
    most = std::max(most, bytes);
  }
  return weight;
}

}  // namespace

EpochClock::EpochClock() : pid_counter_(os::open_pid_counter()) {}

Epoch EpochClock::now() const {
  return os::now(pid_counter_);
}

std::optional<Process> sketch_process(int pid) {
  Process process{.pid = pid, .group = ::getpgid(pid), .session = ::getsid(pid), .name = "a process"};
  siginfo_t exit{};
  ::waitid(P_PID, pid, &exit, WEXITED | WNOHANG | WNOWAIT);
  if (process.group < 0 || process.session < 0 || exit.si_pid != 0) return std::nullopt;
  return process;
}

bool handed_out_between(int pid, Epoch since, Epoch now) {
  const bool wrapped = now.last_pid < since.last_pid;
  return wrapped ? pid > since.last_pid || pid <= now.last_pid : pid > since.last_pid && pid <= now.last_pid;
}

std::vector<int> pids_between(Epoch since, Epoch now) {
  const int count = now.last_pid - since.last_pid;
  if (since.last_pid == 0 || count < 0 || count > max_tried_pids || now.tick > since.tick + max_tried_ticks) {
    auto listed = os::list_pids();
    return listed ? std::move(*listed) : possible_pids(since, now);
  }
  std::vector<int> pids(count);
  std::iota(pids.begin(), pids.end(), since.last_pid + 1);
  return pids;
}

std::vector<Process> session_members(std::span<const int> sessions) {
  const auto ours = [&](int session) { return std::ranges::find(sessions, session) != sessions.end(); };
  std::vector<Process> members;
  if (sessions.empty()) return members;
  const auto look_at = [&](int pid) {
    if (!ours(::getsid(pid))) return;
    if (auto process = os::read_process(pid); process && ours(process->session)) members.push_back(*process);
  };

  const EpochClock clock;
  const Epoch began = clock.now();
  const auto look_at_all = [&] {
    std::ranges::for_each(pids_between(before_sessions(sessions, began), began), look_at);
  };
  look_at_all();
  int seen = began.last_pid;
  if (seen == 0) {
    // A process may have forked and ended during the listing.
    if (members.empty()) look_at_all();
    return members;
  }
  // A child that is forked during the listing may be missing from it, so follow the pids that have been
  // handed out since.
  for (int round = 0, last = 0; round < max_catch_ups && (last = clock.now().last_pid) != seen; ++round) {
    for (int pid = last > seen ? seen + 1 : 1; pid <= last; ++pid) {
      if (std::ranges::count(members, pid, &Process::pid) == 0) look_at(pid);
    }
    seen = last;
  }
  return members;
}

std::vector<Process> started_between(const std::vector<Process>& members, int shell, const Snapshot& snapshot,
                                     Epoch now) {
  const Epoch since = snapshot.epoch;
  const auto& older = snapshot.members;
  const auto is_new = [&](const Process& process) {
    if (older) return std::ranges::count(*older, process.pid, &Process::pid) == 0;
    return process.started > since.tick ||
           (process.started == since.tick && handed_out_between(process.pid, since, now));
  };
  std::map<int, const Process*> by_pid;
  std::set<int> old_groups;
  for (const Process& process : members) {
    if (process.pid == shell) continue;
    by_pid[process.pid] = &process;
    if (!is_new(process)) old_groups.insert(process.group);
  }
  const auto in_old_group = [&](const Process& process) {
    if (process.group == shell) return false;
    if (older && std::ranges::count(*older, process.group, &Process::group) > 0) return true;
    const bool leaderless = !by_pid.contains(process.group);
    return old_groups.contains(process.group) ||
           (leaderless && !older && !handed_out_between(process.group, since, now));
  };

  std::vector<Process> started;
  for (const auto& [pid, process] : by_pid) {
    const Process& root = root_of(*process, by_pid);
    if (is_new(root) && !in_old_group(root)) started.push_back(*process);
  }
  return started;
}

std::map<int, std::vector<Process>> group_by_job(const std::vector<Process>& processes, int shell) {
  std::map<int, const Process*> by_pid;
  for (const Process& process : processes) by_pid[process.pid] = &process;
  std::map<int, std::vector<Process>> jobs;
  for (const Process& process : processes) {
    const Process& root = root_of(process, by_pid);
    // Without job control, a job has no group of its own.
    jobs[root.group == shell ? root.pid : root.group].push_back(process);
  }
  return jobs;
}

Weight weigh(const std::vector<Process>& processes, std::uint64_t limit) {
  Weight rough = weigh_by(processes, [](const Process& process) { return os::memory_held(process.pid); });
  return rough.bytes <= limit || processes.size() == 1 ? rough : weigh_by(processes, os::memory_share);
}

std::vector<Process> offspring_beyond_reach(const Process& process) {
  if (!os::runs_as_another_user(process.pid)) return {};

  std::multimap<int, Process> by_parent;
  for (const int pid : os::list_pids().value_or(std::vector<int>())) {
    if (const auto other = os::read_process(pid)) by_parent.emplace(other->parent, *other);
  }
  std::vector<Process> family{process};
  for (std::size_t next = 0; next < family.size(); ++next) {
    while (auto child = by_parent.extract(family[next].pid)) family.push_back(std::move(child.mapped()));
  }
  std::erase_if(family, [](const Process& member) { return send_signal(member, 0); });
  return family;
}

bool send_signal(const Process& process, int signal) {
  // Pin the process first, then check that it is still the one we mean.
  const base::Descriptor pinned = os::open_process(process.pid);
  if ((!pinned && errno == ESRCH) || process.pid <= 0 || ::getsid(process.pid) != process.session)
    return true;
  if (pinned && (os::signal_process(pinned, signal) || errno == ESRCH)) return true;
  // Unpinned, its pid could pass to a stranger only if every other pid were handed out between two calls.
  return ::kill(process.pid, signal) == 0 || errno != EPERM;
}

base::Descriptor watch_exit(int child) {
  if (base::Descriptor process = os::open_process(child)) return process;
  // Without a pidfd, a thread waits for the child, since SIGCHLD belongs to the program that embeds us. The
  // pipe closes when the thread ends.
  auto ends = base::open_pipe(base::Blocking::no, "watching a process");
  base::start_thread([child, writing = std::make_shared<base::Descriptor>(std::move(ends[1]))] {
    siginfo_t exit{};
    while (::waitid(P_PID, child, &exit, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
  }).detach();
  return std::move(ends[0]);
}

}  // namespace shell_registry
