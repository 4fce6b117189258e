// The part of os.hpp that is about memory. proc(5) and the kernel's cgroup manuals describe the files.

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include <fcntl.h>
#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/strings.hpp"
#include "shell_registry/host/linux/proc.hpp"
#include "shell_registry/host/posix/os.hpp"

namespace shell_registry::os {
namespace {

constexpr std::string_view vmstat_file = "/proc/vmstat";

/// The number that follows `name` at the start of a line, without the unit after it.
std::optional<std::uint64_t> number_after(std::string_view name, std::string_view text) {
  std::string_view value = base::line_after(name, text).value_or("");
  return base::take_number<std::uint64_t>(value, ' ');
}

/// The sum in bytes of these lines of /proc/PID/`entry`, which are in KiB. Nothing if one is missing.
std::optional<std::uint64_t> sum_of_sizes(int pid, const std::string& entry,
                                          std::initializer_list<std::string_view> names) {
  const std::string text = has_own_proc() ? base::read_proc(proc_path(pid, entry)) : "";
  std::uint64_t bytes = 0;
  for (const std::string_view name : names) {
    const auto kibibytes = number_after(name, text);
    if (!kibibytes) return std::nullopt;
    bytes += *kibibytes << 10U;
  }
  return bytes;
}

/// `name` in this process's cgroup, or in the nearest one above that has it. A cgroup lacks the file if the
/// memory controller is off there, and a container may have its own cgroup mounted as the root.
std::optional<std::string> find_cgroup_file(const std::string& mount, std::filesystem::path cgroup,
                                            const char* name) {
  for (;; cgroup = cgroup.parent_path()) {
    std::string file = mount + (cgroup / name).string();
    if (::access(file.c_str(), R_OK) == 0) return file;
    if (!cgroup.has_relative_path()) return std::nullopt;
  }
}

/// The file whose `oom_kill` line counts the fewest unrelated processes: our cgroup's if there is one, and
/// else the machine's.
std::string find_oom_counter() {
  const std::string cgroups = base::read_proc("/proc/self/cgroup");
  for (std::string_view lines = cgroups; !lines.empty();) {
    // A line is NUMBER:CONTROLLERS:PATH, and that of version 2 names no controllers.
    std::string_view path = base::take_until(lines, '\n');
    base::take_until(path, ':');
    const std::string_view controllers = base::take_until(path, ':');
    std::optional<std::string> file;
    if (controllers.empty()) file = find_cgroup_file("/sys/fs/cgroup", path, "memory.events");
    if (controllers == "memory") file = find_cgroup_file("/sys/fs/cgroup/memory", path, "memory.oom_control");
    if (file) return *file;
  }
  return std::string(vmstat_file);
}

}  // namespace

std::uint64_t memory_held(int pid) {
  if (const auto bytes = sum_of_sizes(pid, "status", {"RssAnon:", "RssShmem:", "VmSwap:"})) return *bytes;
  // gVisor gives only this.
  return sum_of_sizes(pid, "status", {"VmRSS:"}).value_or(0);
}

std::uint64_t memory_share(const Process& process) {
  // A child of vfork uses its parent's address space until it starts a program, and shows all of that.
  if (process.only_forked && ::syscall(SYS_kcmp, process.pid, process.parent, KCMP_VM, 0, 0) == 0) return 0;
  // Linux has these lines since 5.3, for a process that we may inspect.
  const auto share = sum_of_sizes(process.pid, "smaps_rollup", {"Pss_Anon:", "Pss_Shmem:", "SwapPss:"});
  return share ? *share : memory_held(process.pid);
}

void prefer_as_oom_victim(int pid) {
  // The kernel adds this many thousandths of all memory to the process's size, and kills the largest. With
  // any less, a large client would go before the many small compilers of a parallel build.
  constexpr std::string_view highest = "1000";
  if (!has_own_proc()) return;
  const base::Descriptor score(::open(proc_path(pid, "oom_score_adj").c_str(), O_WRONLY | O_CLOEXEC));
  // A failure is ignored, since the shell is still of use if /proc is read-only.
  [[maybe_unused]] const ssize_t written = ::write(score.get(), highest.data(), highest.size());
}

std::optional<OomCount> count_oom_kills() {
  static const std::string file = find_oom_counter();
  const auto kills = number_after("oom_kill ", base::read_proc(file));
  if (!kills) return std::nullopt;
  return OomCount{*kills, file != vmstat_file};
}

}  // namespace shell_registry::os
