#include "base/posix/stream_watch.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <thread>

#include <sys/event.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/signals.hpp"
#include "base/posix/system.hpp"

namespace base {

// Asio can't wait for a kqueue: it starts with FIONBIO, which a kqueue refuses (`kqueueops` in XNU's
// kern_event.c). So a thread waits, and writes to a pipe.
struct StreamWatch::State {
  bool change(int subject, std::int16_t filter, std::uint16_t flags, std::uint32_t notes = 0) const {
    struct kevent event{};
    EV_SET(&event, subject, filter, flags, notes, 0, nullptr);
    return ::kevent(queue.get(), &event, 1, nullptr, 0, nullptr) == 0;
  }

  void relay() const {
    for (struct kevent event{}; event.filter != EVFILT_USER;) {
      if (::kevent(queue.get(), nullptr, 0, &event, 1, nullptr) < 0 && errno != EINTR) return;
      ::write(pipe[1].get(), "!", 1);
    }
  }

  int input;
  bool wants_input = false;
  Descriptor queue{::kqueue(), "cannot watch stdin"};
  std::array<Descriptor, 2> pipe = open_pipe(Blocking::no, "cannot watch stdin");
  std::thread thread;
};

StreamWatch::StreamWatch(int input, int output) : state_(new State{input}) {
  // This fires whenever the reader makes room, and when it hangs up.
  state_->change(output, EVFILT_WRITE, EV_ADD | EV_CLEAR);
  if (!state_->change(0, EVFILT_USER, EV_ADD)) throw system_failure("cannot watch stdin");
  state_->thread = start_thread([state = state_.get()] { state->relay(); });
}

StreamWatch::~StreamWatch() {
  state_->change(0, EVFILT_USER, 0, NOTE_TRIGGER);
  state_->thread.join();
}

int StreamWatch::notifier() const {
  return state_->pipe[0].get();
}

void StreamWatch::clear() {
  std::array<char, 256> bytes;
  ::read(notifier(), bytes.data(), bytes.size());
}

void StreamWatch::rearm() {
  if (state_->wants_input) watch_input(true);
}

bool StreamWatch::watch_input(bool wanted) {
  // A kqueue takes a regular file, but does not report its end. Only files and devices can seek.
  const bool is_file = ::isatty(state_->input) == 0 && ::lseek(state_->input, 0, SEEK_CUR) >= 0;
  state_->wants_input = wanted && !is_file && state_->change(state_->input, EVFILT_READ, EV_ADD | EV_ONESHOT);
  return state_->wants_input == wanted;
}

void StreamWatch::watch_output(bool /*wanted*/) {}

}  // namespace base
