// The comments name the places in XNU 11417 that each assumption was checked against.

#include "shell_registry/host/posix/os.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdint>
#include <cstring>

#include <libproc.h>
#include <mach/mach_time.h>
#include <sys/proc.h>
#include <sys/resource.h>
#include <sys/sysctl.h>
#include <unistd.h>

namespace shell_registry::os {
namespace {

constexpr std::uint64_t nanoseconds_a_tick = 10'000'000;

/// Zombies are not found, and only the short BSD flavour is open to other users (`proc_pidinfo` in
/// proc_info.c).
template <class Info>
std::optional<Info> ask(int pid, int flavour) {
  Info info{};
  if (::proc_pidinfo(pid, flavour, 0, &info, sizeof info) != sizeof info) return std::nullopt;
  return info;
}

}  // namespace

std::optional<std::vector<int>> list_pids() {
  // With room for those that start between the two calls.
  std::vector<int> pids(std::max(::proc_listallpids(nullptr, 0), 0) * 2);
  const int count = ::proc_listallpids(pids.data(), static_cast<int>(pids.size() * sizeof(int)));
  if (count <= 0) return std::nullopt;
  pids.resize(count);
  // To getsid, the kernel's pid of 0 means this process.
  std::erase(pids, 0);
  return pids;
}

std::optional<Process> read_process(int pid) {
  const auto brief = ask<proc_bsdshortinfo>(pid, PROC_PIDT_SHORTBSDINFO);
  auto process = brief ? sketch_process(pid) : std::nullopt;
  if (!process) return std::nullopt;
  process->parent = static_cast<int>(brief->pbsi_ppid);
  process->name.assign(brief->pbsi_comm, ::strnlen(brief->pbsi_comm, sizeof brief->pbsi_comm));
  process->only_forked = (brief->pbsi_flags & PROC_FLAG_EXEC) == 0;
  // A sleeping process has the status SRUN too, so the threads must tell. Times are in Mach's units
  // (`fill_taskprocinfo` in bsd_kern.c).
  if (const auto task = ask<proc_taskinfo>(pid, PROC_PIDTASKINFO)) {
    mach_timebase_info_data_t unit{};
    ::mach_timebase_info(&unit);
    process->state = task->pti_numrunning > 0 ? 'R' : 'S';
    process->ticks =
        (task->pti_total_user + task->pti_total_system) * unit.numer / unit.denom / nanoseconds_a_tick;
  }
  if (const auto own = ask<proc_bsdinfo>(pid, PROC_PIDTBSDINFO))
    process->foreground_group = static_cast<int>(own->e_tpgid);
  if (brief->pbsi_status == SSTOP) process->state = 'T';
  return process;
}

bool runs_as_another_user(int pid) {
  const auto brief = ask<proc_bsdshortinfo>(pid, PROC_PIDT_SHORTBSDINFO);
  return brief && brief->pbsi_uid != ::geteuid();
}

base::Descriptor open_pid_counter() {
  return {};
}

Epoch now(const base::Descriptor& /*pid_counter*/) {
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
  return {.tick = time.count() / nanoseconds_a_tick};
}

bool dates_processes() {
  return false;
}

// EVFILT_PROC would not do for this: it sends no signals, and it reports an exit before the status can be
// waited for (`proc_exit` in kern_exit.c).
base::Descriptor open_process(int /*pid*/) {
  errno = ENOSYS;
  return {};
}

std::optional<int> exit_code(const base::Descriptor& /*process*/, int /*pid*/, int /*session*/) {
  return std::nullopt;
}

bool signal_process(const base::Descriptor& /*process*/, int /*signal*/) {
  errno = ENOSYS;
  return false;
}

std::optional<struct stat> stat_directory(int pid) {
  struct stat folder{};
  if (::stat(directory_path(pid).c_str(), &folder) != 0) return std::nullopt;
  return folder;
}

std::string directory_path(int pid) {
  const auto paths = ask<proc_vnodepathinfo>(pid, PROC_PIDVNODEPATHINFO);
  return paths ? paths->pvi_cdir.vip_path : "";
}

std::optional<bool> reads_pipe(int pid) {
  // It fails for any other kind of descriptor (`proc_pidfdinfo` in proc_info.c).
  pipe_fdinfo pipe{};
  return ::proc_pidfdinfo(pid, STDIN_FILENO, PROC_PIDFDPIPEINFO, &pipe, sizeof pipe) == sizeof pipe;
}

// The system's nohup leaves stdin alone.
bool has_unreadable_stdin(int /*pid*/) {
  return false;
}

std::optional<bool> uses_terminal(int /*pid*/) {
  return std::nullopt;
}

std::string initial_environment(int pid) {
  // The program's path and its arguments come first.
  std::array name{CTL_KERN, KERN_PROCARGS2, pid};
  std::string strings(ARG_MAX, '\0');
  std::size_t size = strings.size();
  strings.resize(::sysctl(name.data(), name.size(), strings.data(), &size, nullptr, 0) == 0 ? size : 0);
  return strings;
}

// The footprint is what Activity Monitor shows. It has compressed pages, and no clean pages of files.
std::uint64_t memory_held(int pid) {
  rusage_info_v0 usage{};
  const bool known = ::proc_pid_rusage(pid, RUSAGE_INFO_V0, reinterpret_cast<rusage_info_t*>(&usage)) == 0;
  return known ? usage.ri_phys_footprint : 0;
}

std::uint64_t memory_share(const Process& process) {
  return memory_held(process.pid);
}

void prefer_as_oom_victim(int /*pid*/) {}

std::optional<OomCount> count_oom_kills() {
  return std::nullopt;
}

// What a thread is blocked in takes the task's port, and so root or a debugger's entitlement.
bool shows_system_calls() {
  return false;
}

bool has_open(int /*pid*/, TerminalDevice /*terminal*/) {
  return false;
}

Activity inspect_processes(const std::vector<Process>& /*processes*/, InspectedTerminal /*terminal*/) {
  return {.input = Activity::Input::unknown};
}

bool terminal_admits_one_reader() {
  return false;  // `ttread` in tty.c
}

std::optional<std::size_t> terminal_input_room() {
  return 1000;  // Just under MAX_INPUT (`ttyinput` in tty.c)
}

bool terminal_signal_discards_output() {
  return true;  // TIOCSIG in tty_dev.c
}

bool fifo_wakes_after_write() {
  return true;  // `fifo_write` in fifo_vnops.c
}

}  // namespace shell_registry::os
