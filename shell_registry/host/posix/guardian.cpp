#include "shell_registry/host/posix/guardian.hpp"

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/open_descriptors.hpp"
#include "base/posix/private_files.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "shell_registry/host/posix/session_killer.hpp"

namespace shell_registry {

Guardian::~Guardian() {
  clean_up();
  kill_child();
}

bool Guardian::ensure_running() {
  pollfd hangup{.fd = socket_.get(), .events = POLLIN};
  if (socket_ && ::poll(&hangup, 1, 0) == 0) return false;
  kill_child();

  auto [ours, theirs] = base::open_socket_pair(base::Blocking::yes, "opening a socket");
  pid_ = base::checked(::fork(), "starting a process");
  if (pid_ == 0) run_child(theirs.get());
  theirs.close();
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
  const std::size_t size = message.size() + 1;  // The NUL ends the message.
  if (socket_ && std::cmp_not_equal(base::send_now(socket_.get(), {message.c_str(), size}), size))
    kill_child();
}

void Guardian::kill_child() {
  if (pid_ <= 0) return;
  ::kill(pid_, SIGKILL);
  ::waitpid(std::exchange(pid_, 0), nullptr, 0);
  socket_ = {};
}

void Guardian::run_child(int socket) {
  ::setsid();
  base::name_this_process("shell-guardian");
  sigset_t all;
  sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  // Holding on to stdout would keep the client waiting for its end.
  ::dup2(socket, STDIN_FILENO);
  base::close_from(STDOUT_FILENO, base::Closing::now);
  base::send_now(STDIN_FILENO, "!");

  std::array<char, PATH_MAX> buffer;
  std::string message;
  for (ssize_t size = 0; (size = ::recv(STDIN_FILENO, buffer.data(), buffer.size(), 0)) > 0;) {
    for (const char byte : std::string_view(buffer.data(), size)) {
      if (byte == '\0') apply(std::exchange(message, {}));
      if (byte != '\0') message += byte;
    }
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
