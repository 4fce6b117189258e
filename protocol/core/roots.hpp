#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "protocol/core/peer_requests.hpp"
#include "protocol/core/pending_calls.hpp"
#include "protocol/service.hpp"

namespace mcp {

/// Keeps the service told of a client's roots, so that the first call already sees them. After a handshake,
/// calls are held while an answer is due. A stateless client gets the question as a call's result, and
/// repeats the call. Either way, an answer that comes late still counts.
class Roots {
 public:
  Roots(const Service& service, PeerRequests& peer, PendingCalls& calls)
      : service_(service), peer_(peer), calls_(calls) {}

  void on_handshake(const ClientProfile& client);
  /// Asks now or, if a request is out, again after its answer.
  void refresh();
  void stop_waiting();

  /// If a stateless call brings the answer, takes it out of `params`.
  void take_answer(const ClientProfile& client, Json& params);
  /// Answers a stateless call with the question if one is due, and returns whether it did.
  [[nodiscard]] bool ask_instead(const Request& request, const Json& params);

 private:
  using Folders = std::vector<std::filesystem::path>;

  void hold_calls();
  void on_answer(const Json& response);

  const Service& service_;
  PeerRequests& peer_;
  PendingCalls& calls_;
  Alarm hold_timer_;
  bool offered_ = false;
  bool asking_ = false;
  bool stale_ = false;

  /// From this time on, stateless calls are answered with the question. That stops `roots_wait` after the
  /// first, in case the client never answers.
  Time next_question_ = Time::min();
  std::optional<Time> first_asked_;
  std::optional<Folders> stated_;
};

}  // namespace mcp
