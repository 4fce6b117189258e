#include "shell_registry/host/linux/linux_process_tree.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <iterator>

#include <sys/stat.h>
#include <unistd.h>

#include "base/posix/file_identity.hpp"
#include "shell_registry/host/linux/inspector.hpp"

namespace shell_registry {
namespace {

/// Searching other sessions may take a listing of /proc, so it is done only this often.
constexpr std::uint64_t outside_search_ticks = 20;

struct stat descriptor_of(int pid, int descriptor) {
  struct stat file{};
  ::stat(("/proc/" + std::to_string(pid) + "/fd/" + std::to_string(descriptor)).c_str(), &file);
  return file;
}

bool reads_pipe(int pid) {
  return S_ISFIFO(descriptor_of(pid, STDIN_FILENO).st_mode);
}

bool has_open(int pid, TerminalDevice terminal) {
  // A program that asks a question has few descriptors.
  constexpr int most = 16;
  for (int descriptor = 0; descriptor < most; ++descriptor) {
    if (terminal.is(descriptor_of(pid, descriptor))) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> LinuxProcessTree::directory(const std::string& claimed) const {
  const std::string link = "/proc/" + std::to_string(pid_) + "/cwd";
  struct stat current{};
  if (::stat(link.c_str(), &current) != 0) return std::nullopt;
  const auto claimed_file = claimed.starts_with('/') ? find_file(claimed) : std::nullopt;
  if (claimed_file && claimed_file->st_dev == current.st_dev && claimed_file->st_ino == current.st_ino)
    return claimed;
  std::error_code error;
  const std::string actual = std::filesystem::read_symlink(link, error);
  return find_file(actual) ? std::optional(actual) : std::nullopt;
}

/// What the shell finds at that path.
std::optional<struct stat> LinuxProcessTree::find_file(const std::string& path) const {
  struct stat file{};
  const int result =
      root_ < 0 ? ::stat(path.c_str(), &file) : ::fstat(base::open_in_root(root_, path.c_str()).get(), &file);
  return result == 0 ? std::optional(file) : std::nullopt;
}

std::vector<Process> LinuxProcessTree::of_command(const std::vector<Process>& members) const {
  return started_between(members, pid_, command_began_, session_.now());
}

/// The processes of other sessions that are younger than the command and have this terminal open, as gpg's
/// dialog has.
std::vector<Process> LinuxProcessTree::started_outside() {
  const Epoch now = session_.now();
  if (now.tick < searched_outside_.tick + outside_search_ticks) return outside_;
  searched_outside_ = now;
  outside_.clear();
  for (const int pid : pids_between(command_began_, now)) {
    const int session = ::getsid(pid);
    if (session <= 0 || session == pid_ || !handed_out_between(pid, command_began_, now)) continue;
    if (auto process = has_open(pid, pty_.device()) ? read_process(pid) : std::nullopt)
      outside_.push_back(std::move(*process));
  }
  return outside_;
}

Activity LinuxProcessTree::inspect() {
  const int group = pty_.foreground_group();
  const auto members = session_.members();
  std::vector<Process> foreground;
  std::ranges::copy_if(members, std::back_inserter(foreground),
                       [&](const Process& process) { return process.group == group; });
  Activity activity = inspect_processes(foreground, {pty_.device(), true});
  if (activity.input <= Activity::Input::unknown && pty_.has_blocked_reader()) {
    activity.input = Activity::Input::reading;
  } else if (const auto outside =
                 activity.input == Activity::Input::none ? started_outside() : std::vector<Process>();
             !outside.empty()) {
    const Activity theirs = inspect_processes(outside, {pty_.device(), false});
    if (theirs.input > Activity::Input::unknown) activity = theirs;
  }
  for (const Process& process : of_command(members))
    activity.work += process.group == group ? 0 : process.ticks;
  for (const Process& process : foreground) activity.work += process.ticks;
  return activity;
}

std::vector<std::string> LinuxProcessTree::take_suspended() {
  std::vector<std::string> labels;
  std::set<int> suspended;
  for (const Process& process : session_.followers()) {
    if (process.state != 'T') continue;
    suspended.insert(process.pid);
    if (!reported_suspended_.contains(process.pid)) labels.push_back(process.label());
  }
  reported_suspended_ = std::move(suspended);
  return labels;
}

void LinuxProcessTree::begin_command() {
  searched_outside_ = command_began_ = session_.now();
  session_.skip_to(command_began_);
  outside_.clear();
  interrupted_.clear();
  terminated_.clear();
}

bool LinuxProcessTree::has_pending_output() {
  const auto followers = session_.followers();
  if (followers.empty()) return false;
  // A process substitution reads a pipe. So do the later parts of a job, but its first part does not.
  std::set<int> jobs;
  for (const Process& process : followers) {
    if (process.parent == pid_ && process.group != pid_ && !reads_pipe(process.pid))
      jobs.insert(process.group);
  }
  const auto started = of_command(followers);
  return std::ranges::any_of(followers, [&](const Process& process) {
    const bool is_new = std::ranges::count(started, process.pid, &Process::pid) > 0;
    const bool at_work = process.state == 'R' || process.state == 'D';
    // One that has only just been forked may not have its pipe yet.
    if (is_new && at_work && process.only_forked && process.ticks == 0) return true;
    return !jobs.contains(process.group) && (is_new || at_work) && process.state != 'T' &&
           reads_pipe(process.pid);
  });
}

void LinuxProcessTree::interrupt_foreground() {
  // A process that has yet to start its program may lose the signal, so it gets another once it has.
  const auto is_first = [&](const Process& process) {
    return interrupted_.emplace(process.pid, process.only_forked).second;
  };
  if (const int group = pty_.foreground_group(); group != pid_) {
    if (is_first(read_process(group).value_or(Process{.pid = group}))) pty_.interrupt_foreground();
    return;
  }
  for (const Process& process : of_command(session_.followers())) {
    if (process.group == pid_ && is_first(process)) send_signal(process, SIGINT);
  }
}

void LinuxProcessTree::alert_shell() {
  ::kill(pid_, SIGURG);
  ::kill(pid_, SIGCONT);
}

void LinuxProcessTree::interrupt_shell() {
  if (pty_.foreground_group() == pid_) ::kill(pid_, SIGINT);
}

Survivors LinuxProcessTree::signal_command(Force force) {
  const auto processes = session_.followers();
  const auto started = of_command(processes);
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
    for (const Process& each : stuck) beyond_reach.insert(each.label());
    if (force == Force::terminate && terminated_.insert(process.pid).second) {
      send_signal(process, SIGTERM);
      send_signal(process, SIGCONT);
    }
  }
  survivors.beyond_reach.assign(beyond_reach.begin(), beyond_reach.end());
  return survivors;
}

void LinuxProcessTree::hang_up() {
  ::kill(pid_, SIGHUP);
  for (const Process& process : of_command(session_.followers())) send_signal(process, SIGHUP);
}

void LinuxProcessTree::kill_shell() {
  ::kill(pid_, SIGKILL);
}

bool LinuxProcessTree::has_jobs() {
  return !started_between(session_members({&pid_, 1}), pid_, started_, session_.now()).empty();
}

}  // namespace shell_registry
