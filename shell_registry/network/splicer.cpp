#include "shell_registry/network/splicer.hpp"

#include <cerrno>
#include <csignal>
#include <ctime>

#include <fcntl.h>
#include <unistd.h>

#include "base/posix/signals.hpp"

namespace shell_registry::network {

#ifdef __linux__

namespace {

/// Returns how many bytes were sent. `splice` has no MSG_NOSIGNAL, so its SIGPIPE is blocked and then
/// discarded.
std::size_t splice_to_socket(int pipe, int socket, std::size_t size) {
  const base::BlockedSignals blocked;
  const ssize_t sent = ::splice(pipe, nullptr, socket, nullptr, size, SPLICE_F_NONBLOCK);
  if (sent == static_cast<ssize_t>(size)) return size;
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  const timespec no_wait{};
  ::sigtimedwait(&broken_pipe, nullptr, &no_wait);
  return sent < 0 ? 0 : sent;
}

}  // namespace

std::shared_ptr<Splicer> Splicer::shared() {
  thread_local std::weak_ptr<Splicer> in_use;
  auto splicer = in_use.lock();
  if (splicer) return splicer;
  in_use = splicer = std::make_shared<Splicer>();
  if (std::array<int, 2> ends{}; ::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) == 0) {
    splicer->pipe_ = {base::Descriptor(ends[0]), base::Descriptor(ends[1])};
    ::fcntl(ends[1], F_SETPIPE_SZ, static_cast<int>(Socket::chunk_bytes));
  }
  return splicer;
}

Socket::Received Splicer::forward(Socket& from, Socket& to) {
  using enum Socket::Received::Kind;
  if (!pipe_[0]) return from.receive();
  const ssize_t taken =
      ::splice(from.descriptor(), nullptr, pipe_[1].get(), nullptr, Socket::chunk_bytes, SPLICE_F_NONBLOCK);
  // `splice` never gets past TCP's urgent byte, and a seccomp filter may refuse the call altogether.
  if (taken == 0 || (taken < 0 && (errno == EAGAIN || errno == ENOSYS || errno == EPERM)))
    return from.receive();
  if (taken < 0) return {failure};

  unsent_.resize(taken - splice_to_socket(pipe_[0].get(), to.descriptor(), taken));
  if (unsent_.empty() || ::read(pipe_[0].get(), unsent_.data(), unsent_.size()) == std::ssize(unsent_))
    return {bytes, unsent_};
  // What is left in the pipe must not reach another connection.
  pipe_ = {};
  return {failure};
}

#else

std::shared_ptr<Splicer> Splicer::shared() {
  return std::make_shared<Splicer>();
}

Socket::Received Splicer::forward(Socket& from, Socket&) {
  return from.receive();
}

#endif

}  // namespace shell_registry::network
