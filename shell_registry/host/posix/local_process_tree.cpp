#include "shell_registry/host/posix/local_process_tree.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <memory>

#include <unistd.h>

#include "shell_registry/host/posix/nohup.hpp"
#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {
namespace {

/// Searching other sessions may take a listing of all processes, so it is done only this often, and so
/// seldom that all shells together spend a tenth of the time on it.
constexpr Duration outside_search_gap = std::chrono::milliseconds(200);
constexpr int outside_search_rests = 10;
/// Interrupts come four a second until the shell answers, and it is killed after sixteen.
constexpr int interrupts_before_blaming_job = 9;
constexpr int interrupts_for_each_job = 2;
/// This many alerts come before the shell gets Ctrl-C's signal itself, in case a command has removed our
/// trap. bash can crash or run garbage if that signal comes while it reads the control channel.
constexpr int alerts_before_interrupt = 2;

/// `processes` is in the order of their pids.
bool has_member(const std::vector<Process>& processes, const Process& process) {
  return std::ranges::binary_search(processes, process.pid, {}, &Process::pid);
}

}  // namespace

LocalProcessTree::LocalProcessTree(int pid, Pty& pty, const Confinement& confinement, Guardian& guardian,
                                   bool heeds_alerts)
    : pid_(pid),
      pty_(pty),
      confinement_(confinement),
      guardian_(guardian),
      heeds_alerts_(heeds_alerts),
      session_(pid),
      command_began_{{.last_pid = pid}},
      next_outside_search_(Clock::now() + outside_search_gap) {
  // The shell is still waiting for its first line, so all that it starts inherits this.
  os::prefer_as_oom_victim(pid);
  pty.on_signal_key([this](int signal) { return send_key_signal(signal); });
}

std::optional<std::string> LocalProcessTree::directory(const std::string& claimed) const {
  const auto current = os::stat_directory(pid_);
  if (!current) return std::nullopt;
  const auto claimed_file = claimed.starts_with('/') ? confinement_.find_file(claimed) : std::nullopt;
  if (claimed_file && claimed_file->st_dev == current->st_dev && claimed_file->st_ino == current->st_ino)
    return claimed;
  const std::string actual = os::directory_path(pid_);
  return confinement_.find_file(actual) ? std::optional(actual) : std::nullopt;
}

std::vector<Process> LocalProcessTree::of_command(const std::vector<Process>& members) const {
  return started_between(members, pid_, command_began_, session_.now());
}

/// The process's label, with the pid that the shell knows it by.
std::string LocalProcessTree::label_inside(const Process& process) const {
  return process_label(process.name, confinement_.pid_inside(process.pid));
}

/// The processes of other sessions that are younger than the command and have this terminal open, as gpg's
/// dialog has.
std::vector<Process> LocalProcessTree::started_outside() {
  const Time began = Clock::now();
  if (began < next_outside_search_) return outside_;
  const Epoch now = session_.now();
  outside_.clear();
  for (const int pid : pids_between(command_began_.epoch, now)) {
    const int session = ::getsid(pid);
    if (session <= 0 || guardian_.has_session(session) || !handed_out_between(pid, command_began_.epoch, now))
      continue;
    if (auto process = os::has_open(pid, pty_.device()) ? os::read_process(pid) : std::nullopt)
      outside_.push_back(std::move(*process));
  }
  const int rests = outside_search_rests * static_cast<int>(guardian_.session_count());
  next_outside_search_ = began + std::max(outside_search_gap, rests * (Clock::now() - began));
  return outside_;
}

Activity LocalProcessTree::inspect() {
  const auto group = pty_.foreground_group();
  const auto members = session_.members();
  const auto started = of_command(members);
  std::vector<Process> foreground;
  std::uint64_t work = 0;
  for (const Process& process : members) {
    const bool is_new = has_member(started, process);
    const bool in_front = group ? process.group == *group : is_new || process.pid == pid_;
    if (in_front) foreground.push_back(process);
    if (in_front || is_new) work += process.ticks;
  }
  Activity activity =
      os::shows_system_calls() ? observe(foreground) : estimate(foreground, members.size() == 1);
  activity.running |= !os::shows_system_calls() && work != work_;
  activity.work = work_ = work;
  return activity;
}

Activity LocalProcessTree::observe(const std::vector<Process>& foreground) {
  Activity activity = os::inspect_processes(foreground, {pty_.device(), true});
  if (activity.input <= Activity::Input::unknown && pty_.has_blocked_reader().value_or(false)) {
    activity.input = Activity::Input::reading;
  } else if (const auto outside =
                 activity.input == Activity::Input::none ? started_outside() : std::vector<Process>();
             !outside.empty()) {
    const Activity theirs = os::inspect_processes(outside, {pty_.device(), false});
    if (theirs.input > Activity::Input::unknown) activity = theirs;
  }
  return activity;
}

/// For a kernel that does not say what a process is blocked in.
Activity LocalProcessTree::estimate(const std::vector<Process>& foreground, bool shell_is_alone) const {
  const auto has_reader = pty_.has_blocked_reader();
  using enum Activity::Estimate;
  return {.input = has_reader.value_or(false) ? Activity::Input::reading : Activity::Input::unknown,
          .running = std::ranges::count(foreground, 'R', &Process::state) > 0,
          .estimate = shell_is_alone && !has_reader.has_value() ? shell_may_read : no_hint};
}

std::vector<std::string> LocalProcessTree::take_suspended() {
  std::vector<std::string> labels;
  std::set<int> suspended;
  for (const Process& process : session_.members_except_shell()) {
    if (process.state != 'T') continue;
    suspended.insert(process.pid);
    if (!reported_suspended_.contains(process.pid)) labels.push_back(label_inside(process));
  }
  reported_suspended_ = std::move(suspended);
  return labels;
}

void LocalProcessTree::finish_startup() {
  started_ = session_.snapshot();
  // Read the shell's name again, since just after the spawn it may still have had our name, or that of a
  // wrapper.
  SessionKiller::Orders orders = guardian_.orders(pid_);
  const auto shell = os::read_process(pid_);
  if (shell && std::exchange(orders.shell_name, shell->name) != shell->name) guardian_.set_orders(orders);
}

void LocalProcessTree::begin_command() {
  command_began_ = session_.snapshot_after_idling();
  next_outside_search_ = Clock::now() + outside_search_gap;
  fruitless_interrupts_ = presumed_foreground_ = 0;
  outside_.clear();
  interrupted_.clear();
  hearing_.clear();
  terminated_.clear();
}

std::vector<Job> LocalProcessTree::jobs_left() {
  const auto others = session_.members_except_shell();
  if (others.empty()) return {};
  const auto started = of_command(others);
  std::vector<Job> jobs;
  for (const Process& process : started) {
    // Without job control, a job has no group of its own.
    const bool in_shells_group = process.group == pid_;
    if (in_shells_group && has_member(started, {.pid = process.parent})) continue;
    const int first = in_shells_group ? process.pid : process.group;
    auto job = std::ranges::find(jobs, first, &Job::pid);
    if (job == jobs.end())
      job = jobs.insert(
          job, {.pid = first, .program = process.name, .pid_inside = confinement_.pid_inside(first)});
    if (!has_member(started, {.pid = process.parent})) job->last_pid = process.pid;
  }
  return jobs;
}

bool LocalProcessTree::still_runs(const Job& job) {
  // Try the job's own pids first. That reads one file, where the whole session might take thousands.
  for (const int pid : {job.pid, job.last_pid}) {
    errno = 0;
    auto process = os::read_process(pid);
    // Lack of a descriptor must not pass for its end.
    if (!process && (errno == EMFILE || errno == ENFILE)) process = sketch_process(pid);
    if (process && process->session == pid_) return true;
  }
  return std::ranges::any_of(session_.members_except_shell(),
                             [&](const Process& process) { return process.group == job.pid; });
}

ExitCodeSource LocalProcessTree::follow(const Job& job) {
  const auto handle = std::make_shared<base::Descriptor>(os::open_process(job.last_pid));
  return [handle, pid = job.last_pid, session = pid_] { return os::exit_code(*handle, pid, session); };
}

bool LocalProcessTree::has_pending_output() {
  const auto others = session_.members_except_shell();
  if (others.empty()) return false;
  // A process substitution reads a pipe. So do the later parts of a job, but its first part does not.
  std::set<int> jobs;
  for (const Process& process : others) {
    if (process.parent == pid_ && process.group != pid_ && !os::reads_pipe(process.pid).value_or(false))
      jobs.insert(process.group);
  }
  const auto started = of_command(others);
  return std::ranges::any_of(others, [&](const Process& process) {
    const bool is_new = has_member(started, process);

    // One that has only just been forked may not have its pipe yet.
    if (is_new && process.is_just_forked()) return true;
    // Where that can't be seen: a process substitution stays in the shell's group, and a job leaves it.
    return !jobs.contains(process.group) && (is_new || process.is_at_work()) && process.state != 'T' &&
           os::reads_pipe(process.pid).value_or(process.group == pid_);
  });
}

/// A process that has yet to start its program may lose the signal, so it gets another once it has.
bool LocalProcessTree::is_first_interrupt(const Process& process) {
  return interrupted_.emplace(process.pid, process.only_forked).second;
}

/// Sends Ctrl-C's signal to the foreground, but never to the shell, nor to older processes in the shell's
/// group.
void LocalProcessTree::interrupt_foreground() {
  const auto group = pty_.foreground_group();
  if (!group) return interrupt_unknown_foreground();
  if (*group != pid_) return interrupt_group(*group);
  for (const Process& process : of_command(session_.members_except_shell())) {
    if (process.group == pid_ && is_first_interrupt(process)) send_signal(process, SIGINT);
  }
}

void LocalProcessTree::interrupt_group(int group) {
  if (!is_first_interrupt(os::read_process(group).value_or(Process{.pid = group}))) return;
  const auto members = session_.members_except_shell();
  // The terminal signals whichever group is in front by then. If that is the shell's again, the tee of an
  // earlier `exec > >(tee log)` would die.
  bool needs_terminal =
      !os::terminal_signal_discards_output() && std::ranges::count(members, pid_, &Process::group) == 0;
  for (const Process& process : needs_terminal ? std::vector<Process>() : members) {
    if (process.group == group && !send_signal(process, SIGINT)) needs_terminal = true;
  }
  if (needs_terminal) pty_.interrupt_foreground();
}

void LocalProcessTree::interrupt_unknown_foreground() {
  const auto others = session_.members_except_shell();
  const auto started = of_command(others);
  const auto shell = os::read_process(pid_);
  const bool shell_waits = shell && shell->state != 'R';
  fruitless_interrupts_ = started.empty() && shell_waits ? fruitless_interrupts_ + 1 : 0;
  // The shell may be waiting for an older job after `fg`, most likely the latest. If it is not, it is about
  // to be killed together with all its jobs, so a wrong guess loses nothing more.
  if (fruitless_interrupts_ >= interrupts_before_blaming_job) {
    fruitless_interrupts_ -= interrupts_for_each_job;
    presumed_foreground_ = 0;
    for (const Process& process : others) {
      if (process.group != pid_ && process.state != 'T')
        presumed_foreground_ = std::max(presumed_foreground_, process.group);
    }
  }
  for (const Process& process : others) {
    const bool may_be_in_front = has_member(started, process) || process.group == presumed_foreground_;
    if (may_be_in_front && is_first_interrupt(process)) send_signal(process, SIGINT);
  }
}

/// Sends a key's signal in the kernel's place where that is needed, and says whether it has. A kernel that
/// names no foreground group makes no signals of keys. Any other would signal earlier jobs too, if they are
/// in the shell's group, as all of PowerShell's are.
bool LocalProcessTree::send_key_signal(int signal) {
  const auto group = pty_.foreground_group();
  if (!group) signal_likely_foreground(signal);
  if (group != pid_) return !group;
  const auto members = session_.members_except_shell();
  const auto started = of_command(members);
  if (std::ranges::count(started, pid_, &Process::group) ==
      std::ranges::count(members, pid_, &Process::group))
    return false;
  ::kill(pid_, signal);
  for (const Process& process : started) {
    if (process.group == pid_) send_signal(process, signal);
  }
  return true;
}

/// The likely foreground is the group of the command's newest process, or else the shell's.
void LocalProcessTree::signal_likely_foreground(int signal) {
  const auto members = session_.members();
  const auto started = of_command(members);
  const int group = started.empty() ? pid_ : started.back().group;
  for (const Process& process : members) {
    if (process.group == group) send_signal(process, signal);
  }
}

/// Call this before the first Ctrl-C, since a program may ignore further ones while it saves.
void LocalProcessTree::note_hearing_processes() {
  const auto group = pty_.foreground_group();
  for (const Process& process : session_.members_except_shell()) {
    if (!process.ignores(SIGINT) && process.group == group.value_or(process.group))
      hearing_.insert(process.pid);
  }
}

void LocalProcessTree::interrupt(int attempt) {
  if (attempt == 0) note_hearing_processes();
  // On SIGURG the shell's script abandons the command. It comes first, so that it is pending when the shell's
  // child ends and the line would go on.
  ::kill(pid_, SIGURG);
  ::kill(pid_, SIGCONT);
  if (!heeds_alerts_ || attempt >= alerts_before_interrupt) interrupt_shell();
  // PowerShell takes its signal on another thread. If its child ended before that, the line would go on.
  if (heeds_alerts_ || attempt > 0) interrupt_foreground();
}

/// Sends Ctrl-C's signal to the shell, unless another group is in the foreground.
void LocalProcessTree::interrupt_shell() {
  const auto group = pty_.foreground_group();
  const auto in_own_group = [&](const Process& process) { return process.group == pid_; };
  if (group ? *group == pid_ : std::ranges::all_of(of_command(session_.members_except_shell()), in_own_group))
    ::kill(pid_, SIGINT);
}

Survivors LocalProcessTree::stop(Force force) {
  const auto processes = session_.members_except_shell();
  const auto started = of_command(processes);
  const int foreground = pty_.foreground_group().value_or(presumed_foreground_);
  Survivors survivors{.missed_interrupt = true};
  std::set<std::string> beyond_reach;
  for (const Process& process : processes) {
    const bool brought_to_front = process.group == foreground && foreground != pid_;
    if (!brought_to_front && !has_member(started, process)) continue;
    ++survivors.count;
    if (hearing_.contains(process.pid)) survivors.missed_interrupt = false;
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

void LocalProcessTree::kill_shell() {
  ::kill(pid_, SIGKILL);
}

void LocalProcessTree::expect_nohup() {
  SessionKiller::Orders orders = guardian_.orders(pid_);
  if (orders.nohup_jobs != NohupJobs::spared) return;
  orders.nohup_jobs = NohupJobs::expected;
  guardian_.set_orders(orders);
}

std::vector<std::string> LocalProcessTree::lasting_jobs() {
  const auto members = session_.members_except_shell();
  const auto lasting = nohup_jobs(members, guardian_.orders(pid_).nohup_jobs);
  std::vector<std::string> labels;
  for (const Process& process : members) {
    if (lasting.contains(process.pid)) labels.push_back(process.label());
  }
  return labels;
}

bool LocalProcessTree::has_jobs() {
  return !started_between(session_members({&pid_, 1}), pid_, started_, session_.now()).empty();
}

}  // namespace shell_registry
