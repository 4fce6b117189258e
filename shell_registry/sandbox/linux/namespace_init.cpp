#include "shell_registry/sandbox/linux/namespace_init.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/posix/child.hpp"
#include "base/posix/open_descriptors.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "shell_registry/config.hpp"

namespace shell_registry {
namespace {

constexpr std::chrono::seconds init_greeting_timeout{5};
constexpr std::chrono::seconds init_answer_timeout{1};

/// The init process answers with one byte, and with a descriptor if it could make one.
base::Descriptor await_descriptor(int socket, Duration timeout) {
  std::array<char, 1> byte{};
  std::vector<base::Descriptor> received;
  if (base::await_readable(socket, Clock::now() + timeout)) base::receive_now(socket, byte, received);
  return received.empty() ? base::Descriptor() : std::move(received.front());
}

void answer_with(int socket, const base::Descriptor& descriptor) {
  const int number = descriptor.get();
  base::send_now(socket, "!", {&number, descriptor ? 1U : 0U});
}

[[noreturn]] void run_init(int lifeline) {
  constexpr int socket = 0;
  ::setsid();
  base::name_this_process("sandbox-init");
  sigset_t all;
  sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  // The kernel then reaps the orphans that it gives us.
  std::signal(SIGCHLD, SIG_IGN);
  if (::dup2(lifeline, socket) < 0 || ::chdir("/") != 0) ::_exit(1);
  base::close_from(socket + 1, base::Closing::now);

  answer_with(socket, base::Descriptor(::open("/proc/self/ns/pid", O_RDONLY)));
  for (char family = 0; base::await_readable(socket, Time::max()) && ::read(socket, &family, 1) == 1;)
    answer_with(socket, base::Descriptor(::socket(family, SOCK_STREAM, 0)));
  ::_exit(0);
}

/// In a user namespace of its own, a command could mount, and so get a view without the pins of `Covers`.
bool forbid_user_namespaces() {
  const base::Descriptor limit(::open("/proc/sys/user/max_user_namespaces", O_WRONLY));
  return limit && ::write(limit.get(), "0", 1) == 1;
}

}  // namespace

NamespaceInit::NamespaceInit(const SharedNamespaces& shared) {
  const std::string doing =
      "isolation needs a PID namespace, and a /proc/sys that no container has made read-only";
  auto ends = base::open_socket_pair(base::Blocking::no, "opening a socket");
  base::run_in_child(doing, [&] {
    if (!shared.join(true) || !forbid_user_namespaces() || ::unshare(CLONE_NEWPID) != 0) return false;
    const int init = ::fork();
    if (init == 0) run_init(ends[1].get());
    return init > 0;
  });
  ends[1].close();
  socket_ = std::move(ends[0]);
  pid_namespace_ = await_descriptor(socket_.get(), init_greeting_timeout);
  if (!pid_namespace_) throw std::system_error(ESRCH, std::generic_category(), doing);
}

bool NamespaceInit::is_alive() const {
  pollfd hangup{.fd = socket_.get(), .events = POLLRDHUP};
  return ::poll(&hangup, 1, 0) <= 0;
}

bool NamespaceInit::continue_inside(int socket) const {
  // Joining a PID namespace moves only the children that are made afterwards.
  if (::setns(pid_namespace_.get(), CLONE_NEWPID) != 0) return false;
  const auto child = static_cast<int>(::syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0));
  if (child <= 0) return child == 0;
  ::_exit(::write(socket, &child, sizeof child) < 0 ? 1 : 0);
}

base::Descriptor NamespaceInit::open_socket(int family) const {
  // An answer that came too late must not be taken for this one's.
  while (await_descriptor(socket_.get(), {})) {
  }
  const auto request = static_cast<char>(family);
  if (base::send_now(socket_.get(), {&request, 1}) != 1) return {};
  return await_descriptor(socket_.get(), init_answer_timeout);
}

}  // namespace shell_registry
