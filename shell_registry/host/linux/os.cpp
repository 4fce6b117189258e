#include "shell_registry/host/posix/os.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cinttypes>
#include <ctime>
#include <filesystem>
#include <numeric>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/folder.hpp"
#include "base/posix/signals.hpp"
#include "base/strings.hpp"
#include "shell_registry/host/linux/proc.hpp"

namespace shell_registry::os {
namespace {

/// The kernel's PF_FORKNOEXEC.
constexpr unsigned forked_without_exec = 0x40;

/// Whether the id is a process's, and not that of a further thread. Threads take their ids from the same
/// numbers.
bool leads_threads(int pid) {
  return ::syscall(SYS_tgkill, pid, pid, 0) == 0 || errno == EPERM;
}

std::uint64_t ticks_on(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  const long ticks_a_second = ::sysconf(_SC_CLK_TCK);
  return time.tv_sec * ticks_a_second + time.tv_nsec / (1'000'000'000 / ticks_a_second);
}

/// Starts a thread, to see which id it gets. 0 if none can be started.
int probe_last_pid() {
  thread_local int last_probe = 0;
  thread_local int last_pid = 0;
  int probe = 0;
  try {
    base::start_thread([&] { probe = static_cast<int>(::syscall(SYS_gettid)); }).join();
  } catch (const std::system_error&) {
    return 0;
  }
  // The probes themselves don't count, so that a quiet machine looks quiet.
  if (probe != std::exchange(last_probe, probe) + 1) last_pid = probe;
  return last_pid;
}

std::optional<Process> read_without_proc(int pid) {
  auto process = sketch_process(pid);
  if (clockid_t clock{}; process && ::clock_getcpuclockid(pid, &clock) == 0) process->ticks = ticks_on(clock);
  return process;
}

std::optional<struct stat> stat_entry(int pid, const std::string& entry) {
  struct stat file{};
  if (!has_own_proc() || ::stat(proc_path(pid, entry).c_str(), &file) != 0) return std::nullopt;
  return file;
}

/// The wait status of a process that its parent has yet to collect.
std::optional<int> status_of_zombie(int pid, int session) {
  // The status field of `stat` is 0 on gVisor, and for a process that we may not inspect. The link `exe`
  // shows the latter, since for our own zombie it is only missing.
  std::error_code refusal;
  static_cast<void>(std::filesystem::read_symlink(proc_path(pid, "exe"), refusal));
  if (!shows_system_calls() || refusal != std::errc::no_such_file_or_directory) return std::nullopt;

  const std::string stat = base::read_proc(proc_path(pid, "stat"));
  std::string_view rest = std::string_view(stat).substr(stat.rfind(')') + 1);
  rest = base::take_until(rest, '\n');
  // The fields have the numbers that proc_pid_stat(5) gives them.
  std::array<std::string_view, 53> fields;
  for (std::string_view& field : std::span(fields).subspan(2)) field = base::take_until(rest, ' ');
  if (fields[3] != "Z" || fields[6] != std::to_string(session)) return std::nullopt;
  return base::parse_number<int>(fields[52]);
}

/// The wait status of a process that its parent has collected. Linux keeps it since 6.15, and older headers
/// lack PIDFD_GET_INFO.
std::optional<int> status_of_collected(const base::Descriptor& process) {
  constexpr std::uint64_t exit_wanted = 1U << 3U;
  struct Info {
    std::uint64_t mask = exit_wanted;
    std::array<std::uint32_t, 13> identities{};
    std::int32_t status = 0;
  } info;
  if (::ioctl(process.get(), _IOWR(0xFF, 11, Info), &info) != 0 || (info.mask & exit_wanted) == 0)
    return std::nullopt;
  return info.status;
}

}  // namespace

std::optional<std::vector<int>> list_pids() {
  if (!has_own_proc()) return std::nullopt;
  return base::numbered_entries("/proc").value_or(std::vector<int>());
}

std::optional<Process> read_process(int pid) {
  if (!leads_threads(pid)) return std::nullopt;
  if (!has_own_proc()) return read_without_proc(pid);
  const std::string stat = base::read_proc(proc_path(pid, "stat"));
  // The name may hold any character, brackets too.
  const auto open = stat.find('(');
  const auto close = stat.rfind(')');
  if (close == std::string::npos) return std::nullopt;

  Process process{.pid = pid, .name = stat.substr(open + 1, close - open - 1)};
  std::array<unsigned long, 4> times{};
  unsigned flags = 0;
  int threads = 0;
  std::sscanf(&stat[close + 1],
              " %c %d %d %d %*s %d %u %*s %*s %*s %*s %lu %lu %lu %lu %*s %*s %d %*s %" SCNu64
              " %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu %lu",
              &process.state, &process.parent, &process.group, &process.session, &process.foreground_group,
              &flags, &times[0], &times[1], &times[2], &times[3], &threads, &process.started,
              &process.ignored_signals, &process.caught_signals);
  process.only_forked = (flags & forked_without_exec) != 0;
  process.ticks = std::reduce(times.begin(), times.end());
  // A process whose first thread has ended shows as a zombie while the others run.
  if ((process.state == 'Z' || process.state == 'X') && threads <= 1) return std::nullopt;
  return process;
}

bool runs_as_another_user(int pid) {
  const auto folder = stat_entry(pid, "");
  return folder && folder->st_uid != ::geteuid();
}

base::Descriptor open_pid_counter() {
  return base::Descriptor(has_own_proc() ? ::open("/proc/loadavg", O_RDONLY | O_CLOEXEC) : -1);
}

Epoch now(const base::Descriptor& pid_counter) {
  Epoch epoch;
  if (std::array<char, 128> text{}; !has_own_proc()) {
    epoch.last_pid = probe_last_pid();
  } else if (::pread(pid_counter.get(), text.data(), text.size() - 1, 0) > 0) {
    std::sscanf(text.data(), "%*s %*s %*s %*s %d", &epoch.last_pid);
  }
  epoch.tick = ticks_on(CLOCK_BOOTTIME);
  return epoch;
}

bool dates_processes() {
  return has_own_proc();
}

base::Descriptor open_process(int pid) {
  return base::Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0)));
}

bool signal_process(const base::Descriptor& process, int signal) {
  return ::syscall(SYS_pidfd_send_signal, process.get(), signal, nullptr, 0) == 0;
}

std::optional<int> exit_code(const base::Descriptor& process, int pid, int session) {
  auto status = status_of_zombie(pid, session);
  if (!status) status = status_of_collected(process);
  if (!status) return std::nullopt;
  return WIFSIGNALED(*status) ? 128 + WTERMSIG(*status) : WEXITSTATUS(*status);
}

std::optional<struct stat> stat_directory(int pid) {
  return stat_entry(pid, "cwd");
}

std::string directory_path(int pid) {
  std::error_code unknown;
  return has_own_proc() ? std::filesystem::read_symlink(proc_path(pid, "cwd"), unknown) : "";
}

std::optional<bool> reads_pipe(int pid) {
  if (!has_own_proc()) return std::nullopt;
  const auto input = stat_entry(pid, "fd/0");
  return input && S_ISFIFO(input->st_mode);
}

bool has_unreadable_stdin(int pid) {
  // The link has the permissions with which the file was opened.
  struct stat link{};
  return has_own_proc() && ::lstat(proc_path(pid, "fd/0").c_str(), &link) == 0 &&
         (link.st_mode & S_IRUSR) == 0;
}

std::optional<bool> uses_terminal(int pid) {
  if (!stat_entry(pid, "fd/.")) return std::nullopt;
  static const dev_t dev_null = makedev(1, 3);
  return std::ranges::any_of(std::array{"fd/0", "fd/1", "fd/2"}, [&](const char* entry) {
    const auto file = stat_entry(pid, entry);
    return file && S_ISCHR(file->st_mode) && file->st_rdev != dev_null;
  });
}

std::string initial_environment(int pid) {
  return has_own_proc() ? base::read_proc(proc_path(pid, "environ")) : "";
}

bool shows_system_calls() {
  // gVisor lacks this file.
  static const bool shows = has_own_proc() && ::access("/proc/self/syscall", F_OK) == 0;
  return shows;
}

bool has_open(int pid, TerminalDevice terminal) {
  // A program that asks a question has few descriptors.
  constexpr int most = 16;
  for (int descriptor = 0; descriptor < most; ++descriptor) {
    if (const auto file = stat_entry(pid, "fd/" + std::to_string(descriptor)); file && terminal.is(*file))
      return true;
  }
  return false;
}

bool terminal_admits_one_reader() {
  return true;
}

std::optional<std::size_t> terminal_input_room() {
  return std::nullopt;
}

bool terminal_signal_discards_output() {
  return false;
}

bool fifo_wakes_after_write() {
  return false;
}

}  // namespace shell_registry::os
