// The part of LocalProcessTree that finds out who holds memory, and stops a job that holds too much.

#include <algorithm>
#include <csignal>

#include "shell_registry/host/posix/local_process_tree.hpp"
#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {

std::uint64_t LocalProcessTree::shell_memory() {
  return os::memory_held(pid_);
}

ShellMemoryUse LocalProcessTree::measure_memory(std::uint64_t limit, bool has_command) {
  const auto use_of = [&](const std::vector<Process>& processes) {
    const Weight weight = weigh(processes, limit);
    return MemoryUse{weight.bytes, label_inside(weight.largest)};
  };
  ShellMemoryUse use;
  auto others = session_.members_except_shell();
  if (has_command) {
    auto started = of_command(others);
    std::erase_if(others, [&](const Process& process) {
      return std::ranges::binary_search(started, process.pid, {}, &Process::pid);
    });
    if (auto shell = os::read_process(pid_)) started.push_back(std::move(*shell));
    use.command = use_of(started);
  }
  for (const auto& [job, processes] : group_by_job(others, pid_)) use.jobs[job] = use_of(processes);
  return use;
}

void LocalProcessTree::stop_job(int job, Force force) {
  if (force == Force::none) return;
  auto jobs = group_by_job(session_.members_except_shell(), pid_);
  for (const Process& process : jobs[job]) {
    send_signal(process, force == Force::kill ? SIGKILL : SIGTERM);
    send_signal(process, SIGCONT);
  }
}

OomKills* LocalProcessTree::oom_kills() {
  // All of a registry's shells share this record, since one thread owns them all.
  thread_local OomKills kills;
  const auto counted = os::count_oom_kills();
  if (!counted) return nullptr;
  kills.count = counted->kills;
  kills.in_own_cgroup = counted->in_own_cgroup;
  return &kills;
}

}  // namespace shell_registry
