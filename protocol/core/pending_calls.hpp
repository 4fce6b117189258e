#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/core/elicitation.hpp"
#include "protocol/core/paused_calls.hpp"
#include "protocol/core/request.hpp"
#include "protocol/core/tasks.hpp"

namespace mcp {

class PendingCalls;

/// The state that a Call's copies share.
struct Exchange {
  /// Where a paused call waits, and what it has been answered with meanwhile.
  struct Pause {
    PausedCalls* among;
    std::shared_ptr<Json> result;
    std::vector<Receipt> receipts;
  };

  void answer(Json&& result);
  void refuse(const Fault& fault);

  Request request;
  std::shared_ptr<const Json> params;
  std::size_t bytes = 0;
  Time arrived;
  std::stop_source stop;
  int progress = 0;
  /// Null once the request has been answered or cancelled.
  PendingCalls* calls = nullptr;
  /// Set while the call is waiting to become a task.
  Alarm task_alarm;
  /// Set while the call goes on as a task.
  Tasks* tasks = nullptr;
  /// How long after its arrival the call is to become a task.
  std::optional<Duration> task_after;
  /// Set while it is among the `PausedCalls`.
  std::shared_ptr<Pause> pause;
};

/// The calls in flight. They start in arrival order, and each ends exactly once.
class PendingCalls {
 public:
  using Start = std::function<void(const std::shared_ptr<Exchange>&)>;
  enum class Hold { for_roots, for_backlog };

  PendingCalls(Link& link, PeerRequests& peer) : link_(link), elicitation_(link, peer), tasks_(link) {}
  PendingCalls(const PendingCalls&) = delete;
  ~PendingCalls();

  void add(Request request, Json&& params, std::size_t bytes, Start start);
  /// For a request that `PausedCalls::is_repeat`.
  void resume(const Request& request, Json&& params, std::size_t bytes);
  void cancel(const std::string& id);
  /// While calls are held for any reason, none starts.
  void hold(Hold reason, bool held);

  /// See the functions of the same names in ToolCall. A call that has become a task is no longer in flight.
  [[nodiscard]] bool accepts_task(const Exchange& exchange) const;
  void continue_as_task(Exchange& exchange, Duration after);

  [[nodiscard]] bool contains(const std::string& id) const { return open_.contains(id); }
  [[nodiscard]] bool empty() const { return open_.empty(); }
  [[nodiscard]] bool full() const;
  [[nodiscard]] Link& link() { return link_; }
  [[nodiscard]] Elicitation& elicitation() { return elicitation_; }
  [[nodiscard]] PausedCalls& paused() { return paused_; }
  [[nodiscard]] Tasks& tasks() { return tasks_; }

 private:
  friend Exchange;

  struct Waiting {
    std::shared_ptr<Exchange> exchange;
    Start start;
    /// The call arrived when `limits::running_calls` was reached, so its time limit counts from when it
    /// starts.
    bool overflow;
  };

  /// Takes the exchange out of flight, has `respond` deal with its request, and lets the next call start.
  void end(Exchange& exchange, const std::function<void()>& respond);
  void become_task(Exchange& exchange);
  void start_waiting();

  Link& link_;
  Elicitation elicitation_;
  PausedCalls paused_;
  Tasks tasks_;
  std::unordered_map<std::string, std::shared_ptr<Exchange>> open_;
  std::deque<Waiting> waiting_;
  std::size_t bytes_ = 0;
  /// How many calls have a `task_alarm`. A place among the tasks is reserved for each.
  std::size_t promised_tasks_ = 0;
  std::set<Hold> holds_;
  bool starting_ = false;
};

}  // namespace mcp
