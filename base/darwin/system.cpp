#include "base/posix/system.hpp"

#include <cstring>

#include <crt_externs.h>
#include <fcntl.h>
#include <libproc.h>
#include <poll.h>
#include <sys/event.h>
#include <sys/stat.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/own_process.hpp"
#include "base/private_files.hpp"

namespace base {
namespace {

/// MSG_DONTWAIT alone still waits for room. It takes the private MSG_NBIO (`sosendcheck` in uipc_socket.c).
constexpr int send_flags = MSG_DONTWAIT | MSG_NOSIGNAL | 0x20000;

/// No call takes these flags at once, so a fork on another thread could come between.
Descriptor with_flags(int descriptor, Blocking blocking) {
  if (descriptor >= 0) ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  if (descriptor >= 0 && blocking == Blocking::no) ::fcntl(descriptor, F_SETFL, O_NONBLOCK);
  return Descriptor(descriptor);
}

}  // namespace

std::array<Descriptor, 2> open_pipe(Blocking blocking, const std::string& doing) {
  std::array<int, 2> ends{};
  checked(::pipe(ends.data()), doing);
  return {with_flags(ends[0], blocking), with_flags(ends[1], blocking)};
}

std::array<Descriptor, 2> open_socket_pair(Blocking blocking, const std::string& doing) {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), doing);
  return {with_flags(ends[0], blocking), with_flags(ends[1], blocking)};
}

Descriptor open_socket(const std::string& doing) {
  return with_flags(checked(::socket(AF_UNIX, SOCK_STREAM, 0), doing), Blocking::no);
}

Descriptor open_unnamed_file(const char* label, const std::string& doing) {
  // Not shm_open, which rounds the length up to whole pages (`pshm_truncate` in posix_shm.c).
  const std::string path = File::create(temporary_folder(), label, "");
  const int file = ::open(path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  File::remove(path);
  return {file, doing};
}

Descriptor open_folder_handle(const std::string& path) {
  const std::string doing = "opening " + path;
  return {::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), doing};
}

Descriptor open_signal_queue(std::span<const int> signals) {
  // A kqueue hears of a signal before masks and actions are looked at (`psignal_internal` in kern_sig.c).
  Descriptor queue(::kqueue(), "watching signals");
  for (const int number : signals) {
    struct kevent event{};
    EV_SET(&event, number, EVFILT_SIGNAL, EV_ADD, 0, 0, nullptr);
    checked(::kevent(queue.get(), &event, 1, nullptr, 0, nullptr), "watching signals");
  }
  return queue;
}

int take_signal(const Descriptor& queue) {
  struct kevent event{};
  checked(::kevent(queue.get(), nullptr, 0, &event, 1, nullptr), "reading a signal");
  return static_cast<int>(event.ident);
}

Descriptor accept_peer(int listener) {
  return with_flags(::accept(listener, nullptr, nullptr), Blocking::no);
}

ssize_t send_message(int socket, const msghdr& message) {
  // A control buffer that is there but empty is refused (`sendit` in uipc_syscalls.c).
  msghdr sent = message;
  if (sent.msg_controllen == 0) sent.msg_control = nullptr;
  return ::sendmsg(socket, &sent, send_flags);
}

ssize_t receive_message(int socket, msghdr& message) {
  const ssize_t size = ::recvmsg(socket, &message, MSG_DONTWAIT);
  const cmsghdr* rights = size > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (rights == nullptr || rights->cmsg_type != SCM_RIGHTS) return size;
  // A message that did not fit keeps its full length.
  auto* length = &static_cast<cmsghdr*>(message.msg_control)->cmsg_len;
  if (*length > message.msg_controllen) *length = message.msg_controllen;
  for (std::size_t at = CMSG_LEN(0); at < *length; at += sizeof(int)) {
    int descriptor = -1;
    std::memcpy(&descriptor, static_cast<const char*>(message.msg_control) + at, sizeof descriptor);
    ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
  return size;
}

std::optional<uid_t> peer_user(int socket) {
  uid_t user = 0;
  gid_t group = 0;
  if (::getpeereid(socket, &user, &group) != 0) return std::nullopt;
  return user;
}

std::optional<std::size_t> unread_in_pipe(int writing_end) {
  // FIONREAD counts this end's own buffer, and fstat the reader's (`pipe_stat` in sys_pipe.c).
  struct stat pipe{};
  if (::fstat(writing_end, &pipe) != 0 || !S_ISFIFO(pipe.st_mode)) return 0;
  // That count is 0 once the reader has gone, whatever it had left unread.
  pollfd state{.fd = writing_end, .events = POLLOUT};
  ::poll(&state, 1, 0);
  if ((state.revents & POLLHUP) != 0) return std::nullopt;
  return pipe.st_size;
}

std::optional<std::size_t> unread_in_socket(int socket) {
  // Sent bytes go straight to the peer's buffer, so SO_NWRITE does not count them (`uipc_send` in
  // uipc_usrreq.c). A peer that is still there is taken to have read them.
  pollfd state{.fd = socket, .events = POLLOUT};
  ::poll(&state, 1, 0);
  if ((state.revents & POLLHUP) != 0) return std::nullopt;
  return 0;
}

std::optional<std::string> path_through(int /*descriptor*/) {
  // Opening /dev/fd/N only duplicates the descriptor (`dupfdopen` in kern_descrip.c).
  return std::nullopt;
}

bool try_close_range(int /*first*/, Closing /*closing*/) {
  return false;
}

std::optional<std::string> own_executable() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  if (::proc_pidpath(::getpid(), path.data(), path.size()) <= 0) return std::nullopt;
  return path.data();
}

char** environment_entries() {
  return *::_NSGetEnviron();
}

std::string boot_id() {
  std::array<char, 64> id{};
  std::size_t size = id.size() - 1;
  ::sysctlbyname("kern.bootsessionuuid", id.data(), &size, nullptr, 0);
  return id.data();
}

void name_this_process(const char* /*name*/) {}

void release_free_memory() {}

}  // namespace base
