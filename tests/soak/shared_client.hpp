#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "guides/runner/client/client.hpp"

namespace soak {

using guide::Json;
using guide::Seconds;

/// Lets many callers, each written as plain blocking code, have calls in flight on one client. Each has a
/// thread, but only one runs at a time. Checks that a request has one reply, and none after it is withdrawn.
class SharedClient {
 public:
  explicit SharedClient(guide::Client& client) : client_(client) {}

  /// Runs the callers until all have returned. Throws if the server ends or sends a reply that is not due.
  void run(const std::vector<std::function<void()>>& callers);

  // For callers.

  int begin(const std::string& tool, Json arguments);
  /// Throws guide::Timeout.
  guide::ToolResult outcome(int id);
  /// Cancels a call and waits until the server has seen that. A reply that was sooner is dropped.
  void withdraw(int id);
  void pause(Seconds span);

  /// Counts a call that was made on another client.
  void count_operation() { ++operations_; }
  /// Tool calls and cancellations so far.
  [[nodiscard]] long operations() const { return operations_; }

 private:
  struct Caller {
    std::condition_variable turn;
    /// The caller resumes when this reply has come, or at the deadline.
    int awaited = 0;
    guide::Deadline deadline = Seconds::zero();
    bool returned = false;
  };

  void serve(std::vector<Caller>& callers);
  void accept(Json message);
  void resume(Caller& caller);
  void suspend(int awaited, guide::Deadline deadline);
  Json reply(int id);

  guide::Client& client_;
  std::set<int> due_;
  std::map<int, Json> replies_;
  long operations_ = 0;

  std::mutex mutex_;
  std::condition_variable idle_;
  /// Null while `run` has the turn.
  Caller* running_ = nullptr;
  bool hung_up_ = false;
};

}  // namespace soak
