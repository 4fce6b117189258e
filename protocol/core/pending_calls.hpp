#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <unordered_map>

#include "protocol/core/elicitation.hpp"
#include "protocol/core/request.hpp"

namespace mcp {

class PendingCalls;

/// The state that a Call's copies share.
struct Exchange {
  void answer(Json&& result);
  void refuse(const Fault& fault);

  Request request;
  std::shared_ptr<const Json> params;
  std::size_t bytes = 0;
  Time arrived;
  std::stop_source stop;
  int progress = 0;
  /// Null once the exchange is over.
  PendingCalls* calls = nullptr;
};

/// The calls in flight. They start in arrival order, and each ends exactly once.
class PendingCalls {
 public:
  using Start = std::function<void(const std::shared_ptr<Exchange>&)>;

  PendingCalls(Link& link, PeerRequests& peer) : link_(link), elicitation_(link, peer) {}
  PendingCalls(const PendingCalls&) = delete;
  ~PendingCalls();

  void add(Request request, Json&& params, std::size_t bytes, Start start);
  void cancel(const std::string& id);
  /// While held, no call starts.
  void hold(bool held);

  [[nodiscard]] bool contains(const std::string& id) const { return open_.contains(id); }
  [[nodiscard]] bool empty() const { return open_.empty(); }
  [[nodiscard]] bool full() const;
  [[nodiscard]] Link& link() { return link_; }
  [[nodiscard]] Elicitation& elicitation() { return elicitation_; }

 private:
  friend Exchange;

  struct Waiting {
    std::shared_ptr<Exchange> exchange;
    Start start;
    /// It arrived when the most calls were running already. Its time limit counts from when it starts.
    bool overflow;
  };

  /// Takes the exchange out of flight, has `respond` deal with its request, and lets the next call start.
  void end(Exchange& exchange, const std::function<void()>& respond);
  void start_waiting();

  Link& link_;
  Elicitation elicitation_;
  std::unordered_map<std::string, std::shared_ptr<Exchange>> open_;
  std::deque<Waiting> waiting_;
  std::size_t bytes_ = 0;
  bool held_ = false;
  bool starting_ = false;
};

}  // namespace mcp
