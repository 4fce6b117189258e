#include "shell_registry/host/linux/processes.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string_view>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"

namespace shell_registry {
namespace {

constexpr int max_catch_ups = 16;
/// The kernel's PF_FORKNOEXEC.
constexpr unsigned forked_without_exec = 0x40;
/// Past either, listing /proc is cheaper than trying each pid, or the pids may have gone all the way round.
constexpr int max_tried_pids = 1024;
constexpr std::uint64_t max_tried_ticks = 50;

/// Threads take their ids from the same numbers as processes.
bool leads_threads(int pid) {
  return ::tgkill(pid, pid, 0) == 0 || errno == EPERM;
}

}  // namespace

EpochClock::EpochClock() : loadavg_(::open("/proc/loadavg", O_RDONLY | O_CLOEXEC)) {}

Epoch EpochClock::now() const {
  Epoch epoch;
  std::array<char, 128> text{};
  if (::pread(loadavg_.get(), text.data(), text.size() - 1, 0) > 0) {
    std::sscanf(text.data(), "%*s %*s %*s %*s %d", &epoch.last_pid);
  }
  timespec uptime{};
  ::clock_gettime(CLOCK_BOOTTIME, &uptime);
  const long ticks_a_second = ::sysconf(_SC_CLK_TCK);
  epoch.tick = uptime.tv_sec * ticks_a_second + uptime.tv_nsec / (1'000'000'000 / ticks_a_second);
  return epoch;
}

std::vector<int> numbered_entries(const std::string& folder) {
  std::vector<int> numbers;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(::opendir(folder.c_str()), ::closedir);
  while (const dirent* entry = entries ? ::readdir(entries.get()) : nullptr) {
    if (const int number = std::atoi(entry->d_name); number > 0) numbers.push_back(number);
  }
  return numbers;
}

std::optional<Process> read_process(int pid) {
  const std::string stat =
      leads_threads(pid) ? base::read_proc("/proc/" + std::to_string(pid) + "/stat") : "";
  // The name may hold any character, brackets too.
  const auto open = stat.find('(');
  const auto close = stat.rfind(')');
  if (close == std::string::npos) return std::nullopt;

  Process process{.pid = pid, .name = stat.substr(open + 1, close - open - 1)};
  std::array<unsigned long, 4> times{};
  unsigned flags = 0;
  int threads = 0;
  std::sscanf(&stat[close + 1],
              " %c %d %d %d %*s %*s %u %*s %*s %*s %*s %lu %lu %lu %lu %*s %*s %d %*s %" SCNu64,
              &process.state, &process.parent, &process.group, &process.session, &flags, &times[0], &times[1],
              &times[2], &times[3], &threads, &process.started);
  process.only_forked = (flags & forked_without_exec) != 0;
  process.ticks = std::reduce(times.begin(), times.end());
  // A process whose first thread has ended shows as a zombie while the others run.
  if ((process.state == 'Z' || process.state == 'X') && threads <= 1) return std::nullopt;
  return process;
}

bool handed_out_between(int pid, Epoch since, Epoch now) {
  const bool wrapped = now.last_pid < since.last_pid;
  return wrapped ? pid > since.last_pid || pid <= now.last_pid : pid > since.last_pid && pid <= now.last_pid;
}

std::vector<int> pids_between(Epoch since, Epoch now) {
  const int count = now.last_pid - since.last_pid;
  if (since.last_pid == 0 || count < 0 || count > max_tried_pids || now.tick > since.tick + max_tried_ticks)
    return numbered_entries("/proc");
  std::vector<int> pids(count);
  std::iota(pids.begin(), pids.end(), since.last_pid + 1);
  return pids;
}

std::vector<Process> session_members(std::span<const int> sessions) {
  const auto ours = [&](int session) { return std::ranges::find(sessions, session) != sessions.end(); };
  std::vector<Process> members;
  const auto look_at = [&](int pid) {
    if (!ours(::getsid(pid))) return;
    if (auto process = read_process(pid); process && ours(process->session)) members.push_back(*process);
  };

  const EpochClock clock;
  int seen = clock.now().last_pid;
  for (const int pid : numbered_entries("/proc")) look_at(pid);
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

std::vector<Process> started_between(const std::vector<Process>& members, int shell, Epoch since, Epoch now) {
  const auto is_new = [&](const Process& process) {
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
    const bool leaderless = !by_pid.contains(process.group);
    return old_groups.contains(process.group) ||
           (leaderless && !handed_out_between(process.group, since, now));
  };

  std::vector<Process> started;
  for (const auto& [pid, process] : by_pid) {
    const Process* root = process;
    // The list is no snapshot, so a reused pid could close a cycle.
    for (auto steps = by_pid.size(); steps > 0 && by_pid.contains(root->parent); --steps) {
      root = by_pid.at(root->parent);
    }
    if (is_new(*root) && !in_old_group(*root)) started.push_back(*process);
  }
  return started;
}

std::vector<Process> offspring_beyond_reach(const Process& process) {
  struct stat folder{};
  const std::string path = "/proc/" + std::to_string(process.pid);
  if (::stat(path.c_str(), &folder) != 0 || folder.st_uid == ::geteuid()) return {};

  std::multimap<int, Process> by_parent;
  for (const int pid : numbered_entries("/proc")) {
    if (const auto other = read_process(pid)) by_parent.emplace(other->parent, *other);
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
  const base::Descriptor pinned = open_process(process.pid);
  if (!pinned || ::getsid(process.pid) != process.session) return true;
  return ::syscall(SYS_pidfd_send_signal, pinned.get(), signal, nullptr, 0) == 0 || errno != EPERM;
}

base::Descriptor open_process(int pid) {
  return base::Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0)));
}

}  // namespace shell_registry
