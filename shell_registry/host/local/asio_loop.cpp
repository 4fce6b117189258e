#include "shell_registry/host/local/asio_loop.hpp"

#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

namespace shell_registry {

void AsioLoop::wake_at(Time time) {
  // Waking early is harmless, and saves setting the timer twice for every command.
  if (time >= alarm_at_) return;
  alarm_at_ = time;
  alarm_ = at(time, [this] {
    alarm_at_ = Time::max();
    wake_();
  });
}

void AsioLoop::post(std::function<void()> work) {
  boost::asio::post(io_, while_alive(alive_, std::move(work)));
}

void AsioLoop::offload(std::function<void()> slow, std::function<void()> then) {
  const auto entry = offloaded_.emplace(offloaded_.end());
  auto finish = while_alive(alive_, [this, entry, then = std::move(then)] {
    offloaded_.erase(entry);
    then();
  });
  const auto work = [&io = io_, busy = make_work_guard(io_), slow = std::move(slow),
                     finish = std::move(finish)] {
    slow();
    boost::asio::post(io, finish);
  };
  *entry = std::async(std::launch::async | std::launch::deferred, work);
  // No thread could be started, as under a limit on processes.
  if (entry->wait_for(Duration()) == std::future_status::deferred) entry->get();
}

AsioLoop::Timer AsioLoop::at(Time time, std::function<void()> work) {
  auto timer = std::make_shared<boost::asio::steady_timer>(io_, time);
  timer->async_wait(while_alive(timer, std::move(work)));
  return timer;
}

}  // namespace shell_registry
