#pragma once

// What POSIX does not tell about other processes. host/linux/ and host/darwin/ implement it, and decide
// nothing. Any of it may be missing, as /proc and pidfds can be on Linux.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sys/stat.h>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/activity.hpp"
#include "shell_registry/host/posix/processes.hpp"
#include "shell_registry/host/posix/terminal_device.hpp"

namespace shell_registry::os {

/// Nothing if the system does not list them.
std::optional<std::vector<int>> list_pids();
/// As much as the system says. Nothing if it has ended, or is a thread.
std::optional<Process> read_process(int pid);
bool runs_as_another_user(int pid);

/// The file from which `now` reads the latest pid. Empty on a system that has none.
base::Descriptor open_pid_counter();
Epoch now(const base::Descriptor& pid_counter);
/// Whether `Process::started` is known, on the clock of `Epoch::tick`.
bool dates_processes();

/// A descriptor that stands for the process, and becomes readable when it ends. If there is none, `errno`
/// says why.
base::Descriptor open_process(int pid);
/// If that fails, `errno` says why.
bool signal_process(const base::Descriptor& process, int signal);
/// The exit code as a shell would give it, for a member of that session that has ended and is not our child.
/// `process` was opened while it ran, if that was possible.
std::optional<int> exit_code(const base::Descriptor& process, int pid, int session);

std::optional<struct stat> stat_directory(int pid);
/// Empty if it is not known.
std::string directory_path(int pid);
/// Whether its stdin is a pipe.
std::optional<bool> reads_pipe(int pid);
/// Whether its stdin is open only for writing.
bool has_unreadable_stdin(int pid);
/// Whether its stdin, stdout or stderr is a terminal.
std::optional<bool> uses_terminal(int pid);
/// The variables that it was started with, each as NAME=value and a NUL. Other such strings may stand among
/// them. Empty if they are not known.
std::string initial_environment(int pid);

/// The bytes that it holds in RAM or swap, without mapped files. 0 if that is not known.
std::uint64_t memory_held(int pid);
/// The same, with each page divided among the processes that share it. It takes some 10 ms for each GiB.
std::uint64_t memory_share(const Process& process);
/// When memory runs out, the kernel is to kill this process, or one that it starts, before any other.
void prefer_as_oom_victim(int pid);
struct OomCount {
  std::uint64_t kills;
  /// If not, it is the whole machine's.
  bool in_own_cgroup;
};
/// How many processes the kernel has killed for lack of memory.
std::optional<OomCount> count_oom_kills();

/// Whether `has_open` and `inspect_processes` can tell anything.
bool shows_system_calls();
bool has_open(int pid, TerminalDevice terminal);
/// Asks the kernel what each thread of these processes is blocked in, and whether that is `terminal`.
Activity inspect_processes(const std::vector<Process>& processes, InspectedTerminal terminal);

/// Whether a terminal that has a blocked reader may refuse a second, which gives the first one away.
bool terminal_admits_one_reader();
/// See `Tty::input_room`. Nothing if it is the usual.
std::optional<std::size_t> terminal_input_room();
/// Whether TIOCSIG also throws away output that has not been read.
bool terminal_signal_discards_output();
/// Whether the loop hears of what is written to a FIFO only once that write has returned.
bool fifo_wakes_after_write();

}  // namespace shell_registry::os
