#include "shell_registry/sandbox/linux/connect_broker.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <list>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <linux/netlink.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/linux/process_status.hpp"
#include "base/posix/signals.hpp"
#include "base/posix/socket.hpp"
#include "base/strings.hpp"
#include "shell_registry/config.hpp"
#include "shell_registry/host/linux/proc.hpp"
#include "shell_registry/sandbox/linux/syscall_filter.hpp"

namespace shell_registry {
namespace {

/// The limit for one shell. Each waiting call takes one of the server's descriptors.
constexpr std::size_t max_waiting_connects = 256;
/// How often a waiting call is tried again, which also checks that its caller is still there.
constexpr int connect_retry_ms = 10;

/// A program's call, with our copies of its arguments.
struct ConnectCall {
  std::uint64_t id = 0;
  int thread = 0;
  base::Descriptor socket;
  int family = 0;
  union {
    sockaddr_storage storage{};
    sockaddr any;
    sockaddr_un local;
    sockaddr_nl netlink;
  } address;
  socklen_t length = 0;
  /// The socket file that was checked, which `address` then names by this descriptor.
  base::Descriptor file;
  /// From the socket's SO_SNDTIMEO.
  Time deadline = Time::max();
};

Time send_deadline(int socket) {
  timeval timeout{};
  socklen_t size = sizeof timeout;
  ::getsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, &size);
  constexpr time_t longest = 86'400;
  const Duration limit =
      std::chrono::seconds(std::min(timeout.tv_sec, longest)) + std::chrono::microseconds(timeout.tv_usec);
  return limit > Duration::zero() ? Clock::now() + limit : Time::max();
}

/// The process that a thread belongs to. Before Linux 6.9, only a process's first thread can have a pidfd,
/// but all its threads share its descriptors.
int process_of(int thread) {
  return base::parse_number<int>(base::status_field(proc_path(thread, ""), "Tgid")).value_or(0);
}

/// The absolute path that a socket's `name` means to that thread. Programs use /proc/self/fd/N/NAME when a
/// path is too long for an address.
std::filesystem::path absolute_for(int thread, std::string_view name) {
  constexpr std::string_view descriptors = "/proc/self/fd/";
  std::string start = "cwd";
  if (name.starts_with(descriptors)) {
    name.remove_prefix(descriptors.size());
    start = "fd/" + std::string(base::take_until(name, '/'));
  }
  std::error_code ignored;
  const auto folder = std::filesystem::read_symlink(proc_path(thread, start), ignored);
  return name.empty() ? folder : folder / name;
}

class ConnectBroker {
 public:
  ConnectBroker(base::Descriptor listener, SocketRules rules)
      : listener_(std::move(listener)), rules_(std::move(rules)) {}

  void run() {
    while (true) {
      std::vector<pollfd> watched{{.fd = listener_.get(), .events = POLLIN}};
      for (const ConnectCall& call : waiting_) {
        // A Unix socket gives no sign when its peer's queue has room again.
        if (call.family != AF_UNIX) watched.push_back({.fd = call.socket.get(), .events = POLLOUT});
      }
      ::poll(watched.data(), watched.size(), waiting_.empty() ? -1 : connect_retry_ms);
      if ((watched[0].revents & (POLLHUP | POLLNVAL)) != 0) return;
      waiting_.remove_if([this](ConnectCall& call) { return attempt(call); });
      if ((watched[0].revents & POLLIN) != 0) receive();
    }
  }

 private:
  void receive() {
    seccomp_notif request{};
    if (::ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;
    ConnectCall call{.id = request.id, .thread = static_cast<int>(request.pid)};
    int error = waiting_.size() < max_waiting_connects ? copy_arguments(request.data, call) : ENOBUFS;
    if (error == 0) error = check_address(call);
    if (error != 0) return answer(call, error);
    call.deadline = send_deadline(call.socket.get());
    if (!attempt(call)) waiting_.push_back(std::move(call));
  }

  /// Tries to connect without blocking, and says whether the call is over.
  bool attempt(ConnectCall& call) const {
    // The call is no longer valid if a signal has ended it or the caller has died. The pid may then be a
    // stranger's, so what was copied from it must not be used.
    if (::ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) != 0) return true;
    const int socket = call.socket.get();
    const int flags = ::fcntl(socket, F_GETFL);
    const bool blocks = (flags & O_NONBLOCK) == 0;
    if (blocks) ::fcntl(socket, F_SETFL, flags | O_NONBLOCK);
    int error = ::connect(socket, &call.address.any, call.length) == 0 ? 0 : errno;
    if (blocks) ::fcntl(socket, F_SETFL, flags);

    // A signal can make the kernel repeat a call that we have already made.
    if (error == EISCONN) error = 0;
    if (error == EALREADY) error = EINPROGRESS;
    const bool unfinished = error == (call.family == AF_UNIX ? EAGAIN : EINPROGRESS);
    if (blocks && unfinished && Clock::now() < call.deadline) return false;
    answer(call, error);
    return true;
  }

  // These three return 0, or the error that the program is to get.

  static int copy_arguments(const seccomp_data& data, ConnectCall& call) {
    const base::Descriptor caller(static_cast<int>(::syscall(SYS_pidfd_open, process_of(call.thread), 0)));
    if (!caller) return errno;
    const long socket = ::syscall(SYS_pidfd_getfd, caller.get(), static_cast<int>(data.args[0]), 0);
    if (socket < 0) return errno;
    call.socket = base::Descriptor(static_cast<int>(socket));

    call.length = static_cast<socklen_t>(data.args[2]);
    if (call.length > sizeof call.address) return EINVAL;
    const iovec ours{&call.address, call.length};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in another process
    const iovec theirs{reinterpret_cast<void*>(data.args[1]), call.length};
    const ssize_t copied = ::process_vm_readv(call.thread, &ours, 1, &theirs, 1, 0);
    if (copied < 0) return errno;
    return std::cmp_equal(copied, call.length) ? 0 : EFAULT;
  }

  int check_address(ConnectCall& call) const {
    int& family = call.family;
    socklen_t size = sizeof family;
    if (::getsockopt(call.socket.get(), SOL_SOCKET, SO_DOMAIN, &family, &size) != 0) return errno;
    if (family == AF_INET || family == AF_INET6) return 0;
    if (family == AF_UNIX) return check_unix_address(call);
    // Netlink may reach only the kernel. The server has rights in the shell's network that the shell lacks,
    // such as sending to other processes.
    const sockaddr_nl& peer = call.address.netlink;
    return family == AF_NETLINK && peer.nl_pid == 0 && peer.nl_groups == 0 ? 0 : EACCES;
  }

  int check_unix_address(ConnectCall& call) const {
    sockaddr_un& address = call.address.local;
    if (call.length <= offsetof(sockaddr_un, sun_path) || call.length > sizeof address ||
        address.sun_family != AF_UNIX) {
      return EINVAL;
    }
    if (address.sun_path[0] == '\0') return rules_.own_network ? 0 : EACCES;

    const std::string_view name(address.sun_path, ::strnlen(address.sun_path, sizeof address.sun_path));
    call.file = rules_.open(absolute_for(call.thread, name));
    if (!call.file) return errno;

    address = {.sun_family = AF_UNIX};
    ("/proc/self/fd/" + std::to_string(call.file.get())).copy(address.sun_path, sizeof address.sun_path - 1);
    call.length = sizeof address;
    return 0;
  }

  void answer(ConnectCall& call, int error) const {
    // Close our copy of the socket first, so that the connection ends as soon as the program closes its own.
    call.socket.close();
    seccomp_notif_resp response{.id = call.id, .error = -error};
    ::ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
  }

  base::Descriptor listener_;
  SocketRules rules_;
  /// Calls on blocking sockets whose connection is not made yet.
  std::list<ConnectCall> waiting_;
};

}  // namespace

void start_connect_broker(const base::Descriptor& socket, SocketRules rules) {
  std::array<char, 1> byte{};
  std::vector<base::Descriptor> received;
  if (base::receive_now(socket.get(), byte, received) != 1) return;
  if (received.empty()) throw std::system_error(EMFILE, std::generic_category(), "receiving a descriptor");
  const base::BlockedSignals inherited;
  std::thread(&ConnectBroker::run, ConnectBroker(std::move(received.front()), std::move(rules))).detach();
}

std::vector<Note> notes_without_broker() {
  return SyscallFilter::can_broker() ? std::vector<Note>() : std::vector<Note>{note::NoUnixSockets{}};
}

}  // namespace shell_registry
