#include "shell_registry/host/posix/select_watch.hpp"

#include <algorithm>
#include <cerrno>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <sys/select.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <unistd.h>

#include "base/posix/signals.hpp"
#include "base/posix/system.hpp"

namespace shell_registry {
namespace {

/// Blocks until either is readable. An fd_set ends at descriptor 1023, so the set is made to measure.
void select_either(int first, int second) {
  using Word = std::make_unsigned_t<fd_mask>;
  const int count = std::max(first, second) + 1;
  std::vector<Word> set(std::max(count, FD_SETSIZE) / NFDBITS + 1);
  for (const int descriptor : {first, second}) set[descriptor / NFDBITS] |= Word{1} << (descriptor % NFDBITS);
  while (::select(count, reinterpret_cast<fd_set*>(set.data()), nullptr, nullptr, nullptr) < 0 &&
         errno == EINTR) {
  }
}

/// The thread's work. It returns when the loop's end of the socket is shut down.
void answer_when_readable(int socket, int subject) {
  for (char byte = 0; ::read(socket, &byte, 1) == 1;) {
    select_either(subject, socket);
    std::ignore = ::write(socket, &byte, 1);
  }
}

}  // namespace

SelectWatch::SelectWatch(AsioLoop& loop, int subject)
    : SelectWatch(loop, subject, base::open_socket_pair(base::Blocking::yes, "watching a pipe")) {}

SelectWatch::SelectWatch(AsioLoop& loop, int subject, std::array<base::Descriptor, 2> sockets)
    : loop_end_(loop, std::move(sockets[0])),
      thread_end_(std::move(sockets[1])),
      thread_(base::start_thread(
          [socket = thread_end_.get(), subject] { answer_when_readable(socket, subject); })) {}

SelectWatch::~SelectWatch() {
  ::shutdown(loop_end_.get(), SHUT_WR);
  thread_.join();
}

void SelectWatch::when_readable(std::function<void()> then) {
  std::ignore = ::write(loop_end_.get(), "?", 1);
  await_answer(std::move(then));
}

void SelectWatch::await_answer(std::function<void()> then) {
  loop_end_.when_readable([this, then = std::move(then)] {
    char byte = 0;
    // Asio can pass on an event that was meant for a descriptor which has just been closed.
    ::recv(loop_end_.get(), &byte, 1, MSG_DONTWAIT) == 1 ? then() : await_answer(then);
  });
}

}  // namespace shell_registry
