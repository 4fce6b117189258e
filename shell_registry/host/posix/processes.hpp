#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/process_tree.hpp"

namespace shell_registry {

/// Only `pid`, `group` and `session` are known on every system.
struct Process {
  int pid = 0;
  int parent = 0;
  int group = 0;
  int session = 0;
  /// As `ps` shows it, or '?'.
  char state = '?';
  /// In clock ticks since boot.
  std::uint64_t started = 0;
  std::string name;
  /// Clock ticks of processor time, with those of the children that it has waited for.
  std::uint64_t ticks = 0;
  /// It is still a copy of its parent, and has started no program.
  bool only_forked = false;
  /// The foreground group of its terminal.
  int foreground_group = 0;
  /// A bit for each of the first 31 signals.
  unsigned long ignored_signals = 0;
  unsigned long caught_signals = 0;

  [[nodiscard]] bool ignores(int signal) const { return (ignored_signals >> (signal - 1) & 1) != 0; }
  [[nodiscard]] bool catches(int signal) const { return (caught_signals >> (signal - 1) & 1) != 0; }
  /// It is running, or waits for a disk.
  [[nodiscard]] bool is_at_work() const { return state == 'R' || state == 'D'; }
  /// It has been forked, and has yet to start a program, go to sleep or work for a clock tick.
  [[nodiscard]] bool is_just_forked() const { return only_forked && ticks == 0 && is_at_work(); }
  /// "name (pid N)".
  [[nodiscard]] std::string label() const { return process_label(name, pid); }
};

/// An instant in the order in which processes start. Ticks are 10 ms long, so the pid breaks ties.
struct Epoch {
  std::uint64_t tick = 0;
  /// 0 if the system does not say.
  int last_pid = 0;
};

class EpochClock {
 public:
  EpochClock();
  [[nodiscard]] Epoch now() const;

 private:
  base::Descriptor pid_counter_;
};

/// An instant in a session's life, which divides its processes into older and newer ones.
struct Snapshot {
  Epoch epoch;
  /// The members at that instant, if the system can't say later when each one started.
  std::optional<std::vector<Process>> members;
};

/// What POSIX alone tells of a process. Nothing if it has ended, though a zombie is recognised only if it is
/// our child.
std::optional<Process> sketch_process(int pid);

bool handed_out_between(int pid, Epoch since, Epoch now);
/// The pids that may belong to processes which started between the two instants. Some are threads', or are
/// free again.
std::vector<int> pids_between(Epoch since, Epoch now);

/// The live processes of these sessions.
std::vector<Process> session_members(std::span<const int> sessions);

/// Of a shell's session, those that the shell started between `since` and `now`, and their offspring.
/// What an older job started meanwhile is that job's. They come in the order of their pids.
std::vector<Process> started_between(const std::vector<Process>& members, int shell, const Snapshot& since,
                                     Epoch now);

/// A shell's processes, without the shell, by the `Job::pid` of the job that each descends from.
std::map<int, std::vector<Process>> group_by_job(const std::vector<Process>& processes, int shell);

struct Weight {
  std::uint64_t bytes = 0;
  Process largest;
};
/// The memory that they hold together. If that is over `limit`, each shared page has been counted once.
Weight weigh(const std::vector<Process>& processes, std::uint64_t limit);

/// If it runs with another user's rights, as sudo does: its descendants, in any session, that we may not
/// signal.
std::vector<Process> offspring_beyond_reach(const Process& process);

/// False if we may not. Does nothing if the pid has passed to a process outside the session.
bool send_signal(const Process& process, int signal);

/// A descriptor that becomes readable when a child of this process has ended. The child is not reaped.
/// Throws std::system_error.
base::Descriptor watch_exit(int child);

}  // namespace shell_registry
