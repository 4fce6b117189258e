#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "shell_registry/host/activity.hpp"

namespace shell_registry {

/// "name (pid N)", which is how notes name a process.
inline std::string process_label(const std::string& name, int pid) {
  return name + " (pid " + std::to_string(pid) + ")";
}

/// Who was still there when a command's processes were signalled.
struct Survivors {
  std::size_t count = 0;
  /// "name (pid N)" of each that we may not signal, or user@host if they are far.
  std::vector<std::string> beyond_reach;
  /// None of them has had Ctrl-C's signal, or they ignore it. So more time would not help.
  bool missed_interrupt = false;
};

/// What a command has left running, such as a pipeline that it started with `&`.
struct Job {
  /// "name (pid N)".
  [[nodiscard]] std::string label() const {
    return process_label(program.empty() ? "a process" : program, pid_inside.value_or(pid));
  }

  /// The pid of its first process, on the machine where it runs.
  int pid = 0;
  /// Empty if it is not known.
  std::string program;
  /// The process whose exit code is the job's, as the last of a pipeline is. 0 if it is not known.
  int last_pid = 0;
  /// What the shell calls `pid`, if it numbers its processes in its own way.
  std::optional<int> pid_inside;
};

/// Gives a job's exit code, once the job has ended. It may hold a descriptor.
using ExitCodeSource = std::function<std::optional<int>()>;

/// What some processes hold together, in RAM or swap. Reserved address space and mapped files don't count.
struct MemoryUse {
  std::uint64_t bytes = 0;
  /// "name (pid N)" of the one that holds the most.
  std::string largest;
};

struct ShellMemoryUse {
  /// That of the running command and of the shell itself.
  MemoryUse command;
  /// By `Job::pid`.
  std::map<int, MemoryUse> jobs;
};

/// The processes that the kernel has killed for lack of memory. It counts them, but does not name them.
struct OomKills {
  std::uint64_t count = 0;
  /// The count is of this server's cgroup, and not of the whole machine.
  bool in_own_cgroup = false;
  /// The kills, numbered from 1, that have been put down to a command or job of any shell.
  std::set<std::uint64_t> explained;
};

/// A shell's process and all that it has started.
class ProcessTree {
 public:
  enum class Force { none, terminate, kill };

  /// The shell's pid.
  [[nodiscard]] virtual int pid() const = 0;
  /// The shell's directory, if that can be known. It is `claimed` if that path leads there, perhaps through
  /// links.
  [[nodiscard]] virtual std::optional<std::string> directory(const std::string& claimed) const = 0;
  [[nodiscard]] virtual Activity inspect() = 0;
  /// "name (pid N)" of each process that has been suspended since this was last asked.
  virtual std::vector<std::string> take_suspended() = 0;

  /// What runs now was started by start-up files, and is no job.
  virtual void finish_startup() = 0;
  [[nodiscard]] virtual bool has_jobs() = 0;
  /// A command has named nohup, so a job that is as nohup would leave it is probably its work.
  virtual void expect_nohup() {}
  /// "name (pid N)" of each process that is going to outlive the shell, because nohup has started it.
  [[nodiscard]] virtual std::vector<std::string> lasting_jobs() { return {}; }

  /// Processes that start from now on belong to a new command.
  virtual void begin_command() = 0;
  /// The shell has printed the step's begin mark, and heeds alerts from now on.
  virtual void on_step_begun() {}
  /// The jobs that the command which has just ended has left running.
  [[nodiscard]] virtual std::vector<Job> jobs_left() = 0;
  /// Whether the job still runs. Where finding out takes a round trip, this starts one and answers from the
  /// one before.
  [[nodiscard]] virtual bool still_runs(const Job& job) = 0;
  /// Call this while the job still runs. Null if its exit code can't be had.
  [[nodiscard]] virtual ExitCodeSource follow(const Job& /*job*/) { return {}; }
  /// Whether a process substitution such as `>(tee log)` may be about to print: one of this command that
  /// still runs, or an earlier one that is at work.
  [[nodiscard]] virtual bool has_pending_output() = 0;
  /// Asks the shell to abandon the command, and the command to end, as Ctrl-C would. It is repeated until the
  /// shell answers, and `attempt` counts from 0.
  virtual void interrupt(int attempt) = 0;
  /// Ends the command's processes: never the shell, nor jobs from earlier commands. With `Force::none` it
  /// only counts them.
  virtual Survivors stop(Force force) = 0;
  /// Kills the shell itself, because it will not abandon its command.
  virtual void kill_shell() = 0;
  /// `job` is a `Job::pid`.
  virtual void stop_job(int /*job*/, Force /*force*/) {}

  /// What the shell's own process holds.
  [[nodiscard]] virtual std::uint64_t shell_memory() { return 0; }
  /// A sum over `limit` counts each shared page once. That is slow, so a lower sum may count it many times.
  /// Unless it `has_command`, what the latest command has left counts as jobs.
  [[nodiscard]] virtual ShellMemoryUse measure_memory(std::uint64_t /*limit*/, bool /*has_command*/) {
    return {};
  }
  /// Counts the kernel's kills anew, in a record that all shells of the machine share. Null if they can't be
  /// counted.
  [[nodiscard]] virtual OomKills* oom_kills() { return nullptr; }

 protected:
  ~ProcessTree() = default;
};

}  // namespace shell_registry
