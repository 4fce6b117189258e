#include "base/posix/system.hpp"

#include <csignal>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/own_process.hpp"

namespace base {

std::array<Descriptor, 2> open_pipe(Blocking blocking, const std::string& doing) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC | (blocking == Blocking::no ? O_NONBLOCK : 0)), doing);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::array<Descriptor, 2> open_socket_pair(Blocking blocking, const std::string& doing) {
  std::array<int, 2> ends{};
  const int type = SOCK_STREAM | SOCK_CLOEXEC | (blocking == Blocking::no ? SOCK_NONBLOCK : 0);
  checked(::socketpair(AF_UNIX, type, 0, ends.data()), doing);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor open_socket(const std::string& doing) {
  return {::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), doing};
}

Descriptor open_unnamed_file(const char* label, const std::string& doing) {
  return {::memfd_create(label, MFD_CLOEXEC), doing};
}

Descriptor open_folder_handle(const std::string& path) {
  const std::string doing = "opening " + path;
  return {::open(path.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), doing};
}

Descriptor open_signal_queue(std::span<const int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : signals) sigaddset(&set, number);
  return {::signalfd(-1, &set, SFD_CLOEXEC), "watching signals"};
}

int take_signal(const Descriptor& queue) {
  signalfd_siginfo received{};
  checked(::read(queue.get(), &received, sizeof received), "reading a signal");
  return static_cast<int>(received.ssi_signo);
}

Descriptor accept_peer(int listener) {
  return Descriptor(::accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
}

ssize_t send_message(int socket, const msghdr& message) {
  return ::sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
}

ssize_t receive_message(int socket, msghdr& message) {
  return ::recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
}

std::optional<uid_t> peer_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
  return peer.uid;
}

std::optional<std::size_t> unread_in_pipe(int writing_end) {
  int bytes = 0;
  ::ioctl(writing_end, FIONREAD, &bytes);
  return bytes;
}

std::optional<std::size_t> unread_in_socket(int socket) {
  int bytes = 0;
  ::ioctl(socket, TIOCOUTQ, &bytes);
  // Linux empties the queue of a socket that is closed with data unread, after setting an error on ours.
  pollfd state{.fd = socket};
  ::poll(&state, 1, 0);
  if ((state.revents & POLLERR) != 0) return std::nullopt;
  return bytes;
}

std::optional<std::string> path_through(int descriptor) {
  static const bool has_proc = ::access("/proc/self/fd", F_OK) == 0;
  if (!has_proc) return std::nullopt;
  return "/proc/self/fd/" + std::to_string(descriptor);
}

bool try_close_range(int first, Closing closing) {
  // Of Linux 5.9 and 5.11. musl has no wrapper, and older headers lack the names.
  constexpr long close_range_call = 436;
  constexpr unsigned on_exec_flag = 1U << 2;
  return ::syscall(close_range_call, first, ~0U, closing == Closing::on_exec ? on_exec_flag : 0U) == 0;
}

std::optional<std::string> own_executable() {
  std::error_code unknown;
  std::string path = std::filesystem::read_symlink("/proc/self/exe", unknown);
  if (unknown) return std::nullopt;
  // What the kernel appends once an upgrade has replaced the file.
  constexpr std::string_view replaced = " (deleted)";
  if (path.ends_with(replaced)) path.resize(path.size() - replaced.size());
  return path;
}

char** environment_entries() {
  return environ;
}

std::string boot_id() {
  return read_proc("/proc/sys/kernel/random/boot_id");
}

void name_this_process(const char* name) {
  ::prctl(PR_SET_NAME, name);
}

void release_free_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace base
