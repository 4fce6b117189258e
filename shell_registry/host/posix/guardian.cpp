#include "shell_registry/host/posix/guardian.hpp"

#include <array>
#include <climits>
#include <csignal>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/private_files.hpp"
#include "shell_registry/host/linux/processes.hpp"
#include "shell_registry/host/posix/session_killer.hpp"

namespace shell_registry {

Guardian::~Guardian() {
  clean_up();
  kill_child();
}

bool Guardian::ensure_running() {
  pollfd hangup{.fd = socket_.get()};
  if (socket_ && ::poll(&hangup, 1, 0) == 0) return false;
  kill_child();

  std::array<int, 2> ends{};
  base::checked(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "opening a socket");
  base::Descriptor ours(ends[0]);
  const base::Descriptor theirs(ends[1]);
  pid_ = base::checked(::fork(), "starting a process");
  if (pid_ == 0) run_child(theirs.get());
  socket_ = std::move(ours);
  // Until it has left our process group, a signal to the group would take it too.
  char ready = 0;
  while (::recv(socket_.get(), &ready, 1, 0) < 0 && errno == EINTR) {
  }
  if (ready == 0) throw std::system_error(ESRCH, std::generic_category(), "starting a process");
  return true;
}

void Guardian::add_session(int session) {
  send_to_child("+" + std::to_string(session));
}

void Guardian::drop_session(int session) {
  send_to_child("-" + std::to_string(session));
}

void Guardian::add_path(const std::filesystem::path& path) {
  send_to_child(std::filesystem::absolute(path));
}

void Guardian::apply(const std::string& message) {
  if (message[0] == '+') sessions_.insert(std::stoi(message.substr(1)));
  if (message[0] == '-') sessions_.erase(std::stoi(message.substr(1)));
  if (message[0] == '/') paths_.insert(message);
}

void Guardian::send_to_child(const std::string& message) {
  apply(message);
  // A guardian that missed a message might later end a stranger's session, so it is replaced with a fresh
  // fork.
  if (socket_ && ::send(socket_.get(), message.data(), message.size(), MSG_NOSIGNAL | MSG_DONTWAIT) < 0) {
    kill_child();
  }
}

void Guardian::kill_child() {
  if (pid_ <= 0) return;
  ::kill(pid_, SIGKILL);
  ::waitpid(std::exchange(pid_, 0), nullptr, 0);
  socket_ = {};
}

void Guardian::run_child(int socket) {
  ::setsid();
  ::prctl(PR_SET_NAME, "shell-guardian");
  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  // Holding on to stdout would keep the client waiting for its end.
  ::dup2(socket, STDIN_FILENO);
  ::closefrom(STDOUT_FILENO);
  ::send(STDIN_FILENO, "!", 1, MSG_NOSIGNAL);

  std::array<char, PATH_MAX> message;
  for (ssize_t size = 0; (size = ::recv(STDIN_FILENO, message.data(), message.size(), 0)) > 0;) {
    apply(std::string(message.data(), size));
  }
  clean_up();
  ::_exit(0);
}

void Guardian::clean_up() {
  if (!sessions_.empty()) {
    SessionKiller sweep({sessions_.begin(), sessions_.end()});
    while (const auto pause = sweep.step()) std::this_thread::sleep_for(*pause);
  }
  for (const int leader : sessions_) ::waitpid(leader, nullptr, WNOHANG);
  for (const auto& path : paths_) base::remove_own(path);
}

}  // namespace shell_registry
