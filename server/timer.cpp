#include "server/timer.hpp"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

namespace server {

using shell_registry::Time;

struct Timer::State {
  boost::asio::steady_timer timer;
  std::function<void()> action;
  Time due = Time::max();
};

Timer::Timer(boost::asio::io_context& io, std::function<void()> action)
    : state_(std::make_shared<State>(State{boost::asio::steady_timer(io), std::move(action)})) {}

void Timer::ring_by(Time time) {
  if (time >= state_->due) return;
  state_->timer.expires_at(state_->due = time);
  state_->timer.async_wait([weak = std::weak_ptr(state_), time](boost::system::error_code replaced) {
    // A wait that has run out can no longer be cancelled, so it may have been replaced without an error.
    const auto state = weak.lock();
    if (replaced || !state || state->due != time) return;
    state->due = Time::max();
    state->action();
  });
}

}  // namespace server
