#include "shell_registry/host/posix/session_killer.hpp"

#include <algorithm>
#include <csignal>
#include <sstream>

namespace shell_registry {
namespace {

using namespace std::chrono_literals;

/// A shell that has had HUP, and starts no program for this long, is not going to exit.
constexpr Duration idle_shell_limit = 1s;
/// A process in uninterruptible sleep dies when it wakes; that is not worth waiting for.
constexpr Duration dying_limit = 400ms;
/// How long a shell that is at work may take to act on STOP.
constexpr Duration suspending_limit = 100ms;
constexpr Duration shortest_pause = 1ms;
constexpr Duration longest_pause = 20ms;

void kill_all(const std::vector<Process>& processes, const std::set<int>& shared_groups) {
  for (const Process& process : processes) {
    // No fork escapes a signal to its group, and a group never reaches outside its session.
    if (process.group > 1 && !shared_groups.contains(process.group)) ::killpg(process.group, SIGKILL);
    send_signal(process, SIGKILL);
  }
}

/// bash holds the first process of a pipeline back, with the shell's handlers, until it has forked the last.
/// The alert's handler gives such a process away, since every subshell drops that before it runs anything.
bool is_held_back(const Process& process) {
  return process.parent == process.session && process.only_forked && process.state == 'S' &&
         process.catches(SIGURG);
}

void write_pids(std::ostream& text, const std::set<int>& pids) {
  for (const int pid : pids) text << pid << ' ';
  text << "0 ";
}

std::set<int> read_pids(std::istream& fields) {
  std::set<int> pids;
  for (int pid = 0; fields >> pid && pid != 0;) pids.insert(pid);
  return pids;
}

}  // namespace

std::string SessionKiller::Orders::encode() const {
  std::ostringstream text;
  text << session << ' ' << static_cast<int>(nohup_jobs) << ' ' << time_to_exit.count() << ' '
       << grace.count() << ' ' << static_cast<int>(stage) << ' ';
  write_pids(text, asked);
  write_pids(text, to_ask);
  text << shell_name;
  return text.str();
}

SessionKiller::Orders SessionKiller::Orders::decode(const std::string& text) {
  Orders orders;
  Duration::rep time_to_exit = 0;
  Duration::rep grace = 0;
  int nohup_jobs = 0;
  int stage = 0;
  std::istringstream fields(text);
  fields >> orders.session >> nohup_jobs >> time_to_exit >> grace >> stage;
  orders.asked = read_pids(fields);
  orders.to_ask = read_pids(fields);
  std::getline(fields.ignore(), orders.shell_name, '\0');
  orders.nohup_jobs = static_cast<NohupJobs>(nohup_jobs);
  orders.time_to_exit = Duration(time_to_exit);
  orders.grace = Duration(grace);
  orders.stage = static_cast<Stage>(stage);
  return orders;
}

Duration SessionKiller::step(std::vector<Process> members, Time now) {
  Targets targets = sort_out(std::move(members));
  if (!targets.programs.empty()) shell_worked_ = now;
  // Advance by one stage at most, since the signals that begin a stage change which processes there are.
  if (is_stage_over(targets, now)) begin_next_stage(targets, now);

  if (orders_.stage == Stage::saving && now - stage_began_ < orders_.grace) {
    ask_programs(targets);
  } else if (orders_.stage == Stage::saving) {
    if (targets.shell) targets.shared_groups.insert(targets.shell->group);
    kill_all(targets.programs, targets.shared_groups);
  } else if (orders_.stage == Stage::killing) {
    if (targets.shell) targets.programs.push_back(*targets.shell);
    kill_all(targets.programs, targets.shared_groups);
  }
  return is_stage_over(targets, now) ? 0s
                                     : std::clamp((now - stage_began_) / 2, shortest_pause, longest_pause);
}

SessionKiller::Targets SessionKiller::sort_out(std::vector<Process> members) {
  std::erase_if(members, [&](const Process& process) { return process.session != orders_.session; });
  // Spared processes are remembered, since a process may be known as nohup's only by an ancestor that has
  // ended since.
  spared_.merge(nohup_jobs(members, orders_.nohup_jobs));
  Targets targets;
  for (Process& process : members) {
    if (spared_.contains(process.pid)) {
      targets.shared_groups.insert(process.group);
    } else if (process.pid == orders_.session && process.name == orders_.shell_name) {
      targets.shell = std::move(process);
    } else if (send_signal(process, 0)) {
      targets.programs.push_back(std::move(process));
    }
  }
  return targets;
}

bool SessionKiller::is_stage_over(const Targets& targets, Time now) const {
  const Duration spent = now - stage_began_;
  switch (orders_.stage) {
    case Stage::waiting:
      return !targets.shell || spent >= orders_.time_to_exit;
    case Stage::saving:
      // Until the shell has been suspended it may be forking, and would wait for that child in spite of HUP.
      if (targets.shell && targets.shell->is_at_work() && spent < suspending_limit) return false;
      return targets.programs.empty() || spent >= orders_.grace + dying_limit;
    case Stage::exiting:
      return !targets.shell || spent >= orders_.grace || now - shell_worked_ >= idle_shell_limit;
    case Stage::killing:
      return (!targets.shell && targets.programs.empty()) || spent >= dying_limit;
    case Stage::done:
      break;
  }
  return false;
}

void SessionKiller::begin_next_stage(const Targets& targets, Time now) {
  orders_.stage = static_cast<Stage>(static_cast<int>(orders_.stage) + 1);
  stage_began_ = shell_worked_ = now;
  if (orders_.stage == Stage::saving) {
    if (targets.shell && (!targets.programs.empty() || targets.shell->is_at_work()))
      send_signal(*targets.shell, SIGSTOP);
    for (const Process& process : targets.programs) orders_.to_ask.insert(process.pid);
  }
  if (orders_.stage == Stage::exiting && targets.shell) {
    for (const int signal : {SIGHUP, SIGCONT}) send_signal(*targets.shell, signal);
  }
}

/// A newcomer whose parent has had TERM may be part of a save, so it is left alone while that parent lives.
void SessionKiller::ask_programs(const Targets& targets) {
  const std::vector<Process>& programs = targets.programs;
  std::set<int> present;
  for (const Process& process : programs) present.insert(process.pid);
  for (const Process& process : programs) {
    const bool is_due = !present.contains(process.parent) || orders_.to_ask.contains(process.parent);
    if (is_due && !orders_.asked.contains(process.pid)) orders_.to_ask.insert(process.pid);
  }
  for (const Process& process : programs) {
    if (targets.shell && is_held_back(process)) {
      // A suspended shell never lets it start, so it has nothing to save.
      if (targets.shell->state == 'T') send_signal(process, SIGKILL);
    } else if (orders_.to_ask.contains(process.pid) && !process.is_just_forked()) {
      // A new child of a shell still has the shell's handlers, and would lose the signal. A later step asks
      // it.
      ask(process);
    }
  }
}

/// Asks a program to end. Each is asked only once, since many take a second signal to mean that they should
/// not save.
void SessionKiller::ask(const Process& process) {
  orders_.to_ask.erase(process.pid);
  orders_.asked.insert(process.pid);
  // An interactive shell ignores TERM.
  if (process.ignores(SIGTERM)) send_signal(process, SIGHUP);
  for (const int signal : {SIGTERM, SIGCONT}) send_signal(process, signal);
}

}  // namespace shell_registry
