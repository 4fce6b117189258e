#include "base/posix/stream_watch.hpp"

#include <cstdint>

#include <sys/epoll.h>

#include "base/posix/descriptor.hpp"

namespace base {

struct StreamWatch::State {
  [[nodiscard]] bool change(int operation, int stream, std::uint32_t events) const {
    epoll_event event{.events = events};
    return ::epoll_ctl(epoll.get(), operation, stream, &event) == 0;
  }

  int input;
  int output;
  Descriptor epoll{::epoll_create1(EPOLL_CLOEXEC), "cannot watch stdin"};
};

StreamWatch::StreamWatch(int input, int output) : state_(new State{input, output}) {
  static_cast<void>(state_->change(EPOLL_CTL_ADD, output, 0));  // Hang-ups are reported unasked.
}

StreamWatch::~StreamWatch() = default;

int StreamWatch::notifier() const {
  return state_->epoll.get();
}

void StreamWatch::clear() {}

void StreamWatch::rearm() {}

bool StreamWatch::watch_input(bool wanted) {
  return state_->change(wanted ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, state_->input, EPOLLIN);
}

void StreamWatch::watch_output(bool wanted) {
  static_cast<void>(state_->change(EPOLL_CTL_MOD, state_->output, wanted ? std::uint32_t{EPOLLOUT} : 0));
}

}  // namespace base
