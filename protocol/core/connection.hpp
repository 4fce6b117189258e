#pragma once

#include <memory>
#include <optional>
#include <string>

#include "protocol/core/peer_requests.hpp"
#include "protocol/core/pending_calls.hpp"
#include "protocol/core/request.hpp"
#include "protocol/core/roots.hpp"
#include "protocol/service.hpp"
#include "protocol/stdio/framer.hpp"

namespace mcp {

/// One client's conversation with a service, in any mix of revisions. It does no I/O of its own.
class Connection {
 public:
  /// Both must outlive the connection.
  Connection(const Service& service, Link& link);

  void receive(const Frame& frame);
  /// Nothing that was asked of the client will be answered now. Calls in flight go on.
  void end_input();

  [[nodiscard]] bool has_room() const { return !calls_.full(); }
  [[nodiscard]] bool idle() const { return calls_.empty(); }

 private:
  void check_batch(const Json& batch) const;
  void on_message(Json& message, std::size_t bytes, const std::shared_ptr<Replies>& replies);
  void on_notification(const std::string& method, const Json& params);
  void on_request(Request& request, const std::string& method, Json& params, std::size_t bytes);
  void initialize(const Request& request, const Json& params);
  [[nodiscard]] PendingCalls::Start tool_call(const Json& params) const;
  [[nodiscard]] PendingCalls::Start resource_read(const Json& params) const;

  const Service& service_;
  Link& link_;
  PeerRequests peer_;
  PendingCalls calls_;
  Roots roots_;
  std::optional<ClientProfile> handshake_;
};

}  // namespace mcp
