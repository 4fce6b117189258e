#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <system_error>
#include <thread>
#include <utility>

namespace base {

/// One piece of work at a time, which has a thread of its own if it would hold up the loop.
class Errand {
 public:
  /// What the work returns: a function that takes its result in. It runs on the loop, and never after
  /// `abandon` or the errand's end.
  using Sequel = std::function<void()>;

  /// `work` must own all that it reads, since nothing waits for its thread.
  void start(bool is_long, const std::function<Sequel()>& work) {
    if (!is_long) return work()();
    std::promise<Sequel> promise;
    result_ = promise.get_future();
    try {
      std::thread([work, promise = std::move(promise)]() mutable {
        try {
          promise.set_value(work());
        } catch (...) {
          promise.set_exception(std::current_exception());
        }
      }).detach();
    } catch (const std::system_error&) {
      abandon();
      work()();
    }
  }

  /// False while the work goes on. Otherwise its sequel has now run.
  bool finish() {
    if (result_.valid() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      result_.get()();
    return !is_open();
  }

  /// Its sequel has yet to run.
  [[nodiscard]] bool is_open() const { return result_.valid(); }

  void abandon() { result_ = {}; }

 private:
  std::future<Sequel> result_;
};

}  // namespace base
