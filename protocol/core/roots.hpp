#pragma once

#include "protocol/core/peer_requests.hpp"
#include "protocol/core/pending_calls.hpp"
#include "protocol/service.hpp"

namespace mcp {

/// Keeps the service told of a client's roots. Calls are held while an answer is due, so that the first one
/// already sees them; an answer that comes after that wait still counts.
class Roots {
 public:
  Roots(const Service& service, PeerRequests& peer, PendingCalls& calls)
      : service_(service), peer_(peer), calls_(calls) {}

  void on_handshake(const Json& capabilities);
  /// Asks now or, if a request is out, again after its answer.
  void refresh();
  void stop_waiting();

 private:
  void hold_calls();
  void on_answer(const Json& response);

  const Service& service_;
  PeerRequests& peer_;
  PendingCalls& calls_;
  Alarm hold_timer_;
  bool offered_ = false;
  bool asking_ = false;
  bool stale_ = false;
};

}  // namespace mcp
