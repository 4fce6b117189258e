#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <elf.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/folder.hpp"
#include "shell_registry/host/linux/proc.hpp"
#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {
namespace {

/// A wait with a shorter limit is a glance at the terminal between pieces of work.
constexpr std::chrono::seconds long_timeout{2};
/// A wait on the terminal alone with at least this limit is a read that gives up in the end, as `read -t 30`
/// is.
constexpr std::chrono::seconds reading_timeout{10};
/// Descriptors looked at in one wait. Whatever watches more is a server.
constexpr std::size_t max_watched = 1024;
/// futex_requeue, of Linux 6.7. From 424 on, calls have the same numbers on every architecture.
constexpr long newest_known_call = 456;

struct Watched {
  int fd;
  bool for_input;
};

/// One thread, stopped in a system call.
class BlockedThread {
 public:
  BlockedThread(int tid, std::string folder, InspectedTerminal terminal)
      : tid_(tid), folder_(std::move(folder)), terminal_(terminal) {}

  Activity classify(const std::string& syscall_line) {
    long number = -1;
    unsigned long stack = 0;
    std::sscanf(syscall_line.c_str(), "%ld %lx %lx %lx %lx %lx %*x %lx", &number, &args_[0], &args_[1],
                &args_[2], &args_[3], &args_[4], &stack);
    // A 32-bit program numbers its calls in another way.
    const bool foreign = number >= 0 && stack <= UINT32_MAX && word_size() != sizeof(long);
    const Activity activity = foreign ? Activity() : in_call(number);
    return foreign || unreadable_ ? Activity{.input = Activity::Input::unknown} : activity;
  }

 private:
  using Timeout = std::optional<std::chrono::milliseconds>;
  enum class Kind { terminal, socket, other };

  Activity in_call(long number) {
    switch (number) {
      case SYS_read:
      case SYS_readv:
      case SYS_preadv2:
      case SYS_splice:
        return reading(integer(0));
      case SYS_sendfile:
        return reading(integer(1));
#ifdef SYS_select
      case SYS_select:
#endif
      case SYS_pselect6:
        return watching(select_set(), timeout_at(4));
#ifdef SYS_poll
      case SYS_poll:
        return watching(poll_set(), timeout_in(2));
#endif
      case SYS_ppoll:
        return watching(poll_set(), timeout_at(2));
#ifdef SYS_epoll_wait
      case SYS_epoll_wait:
#endif
      case SYS_epoll_pwait:
        return watching(epoll_set(integer(0)), timeout_in(3));
#ifdef SYS_epoll_pwait2
      case SYS_epoll_pwait2:
        return watching(epoll_set(integer(0)), timeout_at(3));
#endif
      case SYS_futex:
        return {.ticking = args_[3] != 0};
      case SYS_nanosleep:
      case SYS_clock_nanosleep:
      case SYS_restart_syscall:
        return {.ticking = true};
      case SYS_io_getevents:
      case SYS_io_uring_enter:
        return {.input = Activity::Input::unknown};
      default:
        // None of the other calls that we know of can wait for the terminal.
        return {.input = number > newest_known_call ? Activity::Input::unknown : Activity::Input::none};
    }
  }

  /// The size of the program's addresses, from the class in its ELF header. 0 if that can't be read.
  [[nodiscard]] std::size_t word_size() const {
    const base::Descriptor program(::open((folder_ + "/exe").c_str(), O_RDONLY | O_CLOEXEC));
    char elf_class = 0;
    if (::pread(program.get(), &elf_class, 1, EI_CLASS) != 1) return 0;
    return elf_class == ELFCLASS32 ? sizeof(Elf32_Addr) : sizeof(Elf64_Addr);
  }

  [[nodiscard]] int integer(std::size_t argument) const { return static_cast<int>(args_.at(argument)); }

  template <class T>
  [[nodiscard]] std::vector<T> array_at(std::size_t argument, std::size_t count) const {
    std::vector<T> values(count);
    const iovec local{values.data(), count * sizeof(T)};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in another process
    const iovec remote{reinterpret_cast<void*>(args_.at(argument)), local.iov_len};
    if (remote.iov_base == nullptr) return {};
    if (::process_vm_readv(tid_, &local, 1, &remote, 1, 0) >= 0) return values;
    // Containers often forbid that call, and leave this file.
    const base::Descriptor memory(::open((folder_ + "/mem").c_str(), O_RDONLY | O_CLOEXEC));
    if (::pread(memory.get(), local.iov_base, local.iov_len, static_cast<off_t>(args_.at(argument))) >= 0)
      return values;
    unreadable_ = true;
    return {};
  }

  [[nodiscard]] Timeout timeout_in(std::size_t argument) const {
    return integer(argument) < 0 ? Timeout() : std::chrono::milliseconds(integer(argument));
  }

  /// Whole seconds are enough, and timeval and timespec both start with them.
  [[nodiscard]] Timeout timeout_at(std::size_t argument) const {
    const auto seconds = array_at<time_t>(argument, 1);
    return seconds.empty() ? Timeout() : std::chrono::seconds(std::clamp<time_t>(seconds[0], 0, INT_MAX));
  }

  [[nodiscard]] std::vector<Watched> select_set() const {
    constexpr std::size_t word_bits = sizeof(long) * CHAR_BIT;
    const std::size_t count = std::min<std::size_t>(integer(0), max_watched);
    const auto words = array_at<unsigned long>(1, (count + word_bits - 1) / word_bits);
    std::vector<Watched> watched;
    for (std::size_t fd = 0; fd < count && !words.empty(); ++fd) {
      if ((words[fd / word_bits] >> (fd % word_bits) & 1) != 0)
        watched.push_back({static_cast<int>(fd), true});
    }
    return watched;
  }

  [[nodiscard]] std::vector<Watched> poll_set() const {
    std::vector<Watched> watched;
    for (const pollfd& entry : array_at<pollfd>(0, std::min<std::size_t>(args_[1], max_watched))) {
      if (entry.fd >= 0) watched.push_back({entry.fd, (entry.events & (POLLIN | POLLRDNORM)) != 0});
    }
    return watched;
  }

  [[nodiscard]] std::vector<Watched> epoll_set(int epoll) const {
    std::vector<Watched> watched;
    std::istringstream lines(base::read_proc(folder_ + "/fdinfo/" + std::to_string(epoll)));
    for (std::string line; watched.size() < max_watched && std::getline(lines, line);) {
      int fd = 0;
      unsigned events = 0;
      if (std::sscanf(line.c_str(), "tfd: %d events: %x", &fd, &events) == 2) {
        watched.push_back({fd, (events & EPOLLIN) != 0});
      }
    }
    return watched;
  }

  [[nodiscard]] Kind kind_of(int fd) const {
    static const dev_t dev_tty = makedev(5, 0);
    struct stat file{};
    if (::stat((folder_ + "/fd/" + std::to_string(fd)).c_str(), &file) != 0) return Kind::other;
    if (terminal_.device.is(file) ||
        (terminal_.controlling && S_ISCHR(file.st_mode) && file.st_rdev == dev_tty))
      return Kind::terminal;
    return S_ISSOCK(file.st_mode) ? Kind::socket : Kind::other;
  }

  [[nodiscard]] Activity reading(int fd) const {
    return {.input = kind_of(fd) == Kind::terminal ? Activity::Input::reading : Activity::Input::none};
  }

  [[nodiscard]] Activity watching(const std::vector<Watched>& watched, Timeout timeout) const {
    std::size_t terminals = 0;
    bool sockets = false;
    for (const auto& [fd, for_input] : watched) {
      const Kind kind = kind_of(fd);
      terminals += kind == Kind::terminal && for_input ? 1 : 0;
      sockets |= kind == Kind::socket;
    }
    if (terminals == 0) return {.ticking = timeout.has_value()};
    const bool alone = terminals == watched.size();
    if (alone && timeout.value_or(reading_timeout) >= reading_timeout)
      return {.input = Activity::Input::reading};
    const bool waits_long = !timeout || (alone && *timeout >= long_timeout);
    return {.input = waits_long && !sockets ? Activity::Input::listening : Activity::Input::polling};
  }

  int tid_;
  std::string folder_;
  InspectedTerminal terminal_;
  std::array<unsigned long, 5> args_{};
  mutable bool unreadable_ = false;
};

Activity inspect_thread(const Process& process, int tid, InspectedTerminal terminal) {
  const std::string folder = proc_path(process.pid, "task/" + std::to_string(tid));
  const std::string line = base::read_proc(folder + "/syscall");
  if (line.empty() && ::access(folder.c_str(), F_OK) != 0) return {.running = true};  // It has just ended.
  if (line.empty()) return {.input = Activity::Input::unknown, .running = process.state == 'R'};
  if (line.starts_with("running")) return {.running = true};
  return BlockedThread(tid, folder, terminal).classify(line);
}

std::optional<std::uint64_t> bytes_written(const std::vector<Process>& processes) {
  std::uint64_t total = 0;
  for (const Process& process : processes) {
    unsigned long written = 0;
    const std::string counts = base::read_proc(proc_path(process.pid, "io"));
    if (std::sscanf(counts.c_str(), "rchar: %*u wchar: %lu", &written) != 1) return std::nullopt;
    total += written;
  }
  return total;
}

}  // namespace

Activity os::inspect_processes(const std::vector<Process>& processes, InspectedTerminal terminal) {
  // Something is always in the foreground, so an empty list means that it is hidden from us.
  Activity all{.input = processes.empty() ? Activity::Input::unknown : Activity::Input::none};
  for (const Process& process : processes) {
    if (process.state == 'T') continue;
    for (const int tid :
         base::numbered_entries(proc_path(process.pid, "task")).value_or(std::vector<int>())) {
      const Activity one = inspect_thread(process, tid, terminal);
      all = {std::max(all.input, one.input), all.running || one.running, all.ticking || one.ticking};
    }
  }
  if (all.input >= Activity::Input::polling) all.written = bytes_written(processes);
  return all;
}

}  // namespace shell_registry
