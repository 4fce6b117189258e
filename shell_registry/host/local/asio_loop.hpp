#pragma once

#include <functional>
#include <future>
#include <list>
#include <memory>
#include <utility>

#include "shell_registry/host/event_loop.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace shell_registry {

class AsioLoop final : public EventLoop {
 public:
  /// Destroying it cancels the work.
  using Timer = std::shared_ptr<void>;

  explicit AsioLoop(boost::asio::io_context& io) : io_(io) {}

  [[nodiscard]] Time now() const override { return Clock::now(); }
  void on_wake(std::function<void()> wake) override { wake_ = std::move(wake); }
  void wake_at(Time time) override;
  void post(std::function<void()> work) override;

  [[nodiscard]] boost::asio::io_context& io() const { return io_; }
  /// Runs the registry's turn. That may destroy any shell, so a handler calls this last.
  void wake() const { wake_(); }
  /// Runs `slow` on a thread of its own, and `then` on the loop afterwards. Our destructor waits for it.
  void offload(std::function<void()> slow, std::function<void()> then);
  [[nodiscard]] Timer at(Time time, std::function<void()> work);

 private:
  boost::asio::io_context& io_;
  std::function<void()> wake_;
  Timer alarm_;
  Time alarm_at_ = Time::max();
  /// Tells posted work whether we are still here.
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
  std::list<std::future<void>> offloaded_;
};

/// An Asio handler that calls `work` unless `owner` has gone.
inline auto while_alive(std::weak_ptr<void> owner, std::function<void()> work) {
  return [owner = std::move(owner), work = std::move(work)](const auto&... /*error*/) {
    if (!owner.expired()) work();
  };
}

}  // namespace shell_registry
