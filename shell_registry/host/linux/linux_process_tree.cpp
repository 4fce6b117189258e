#include "shell_registry/host/linux/linux_process_tree.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "shell_registry/host/linux/inspector.hpp"

namespace shell_registry {

std::optional<std::string> LinuxProcessTree::directory(const std::string& claimed) const {
  const std::string link = "/proc/" + std::to_string(pid_) + "/cwd";
  std::error_code error;
  if (claimed.starts_with('/') && std::filesystem::equivalent(claimed, link, error)) return claimed;
  const auto actual = std::filesystem::read_symlink(link, error);
  return std::filesystem::exists(actual, error) ? std::optional(actual.string()) : std::nullopt;
}

Activity LinuxProcessTree::inspect() const {
  const int group = pty_.foreground_group();
  auto foreground = members();
  std::erase_if(foreground, [&](const Process& process) { return process.group != group; });
  return inspect_processes(foreground, pty_.device_number());
}

void LinuxProcessTree::begin_command() {
  command_began_ = epochs_.now();
  interrupted_groups_.clear();
  terminated_.clear();
}

void LinuxProcessTree::interrupt_foreground() {
  if (interrupted_groups_.insert(pty_.foreground_group()).second) pty_.interrupt_foreground();
}

void LinuxProcessTree::alert_shell() {
  ::kill(pid_, SIGURG);
  ::kill(pid_, SIGCONT);
}

Survivors LinuxProcessTree::signal_command(Force force) {
  auto processes = members();
  const auto started = started_between(processes, pid_, command_began_, epochs_.now());
  const int foreground = pty_.foreground_group();
  Survivors survivors;
  std::set<std::string> beyond_reach;
  for (const Process& process : processes) {
    const bool brought_to_front = process.group == foreground && foreground != pid_;
    if (!brought_to_front && std::ranges::count(started, process.pid, &Process::pid) == 0) continue;
    ++survivors.count;
    // Killing sudo would leave its command running, and out of sight.
    auto stuck = force == Force::kill ? offspring_beyond_reach(process) : std::vector<Process>();
    if (stuck.empty() && !send_signal(process, force == Force::kill ? SIGKILL : 0)) stuck = {process};
    for (const Process& each : stuck)
      beyond_reach.insert(each.name + " (pid " + std::to_string(each.pid) + ")");
    if (force == Force::terminate && terminated_.insert(process.pid).second) {
      send_signal(process, SIGTERM);
      send_signal(process, SIGCONT);
    }
  }
  survivors.beyond_reach.assign(beyond_reach.begin(), beyond_reach.end());
  return survivors;
}

void LinuxProcessTree::kill_shell() {
  ::kill(pid_, SIGKILL);
}

bool LinuxProcessTree::has_jobs() const {
  return !started_between(members(), pid_, started_, epochs_.now()).empty();
}

}  // namespace shell_registry
