#include "protocol/core/peer_requests.hpp"

#include <nlohmann/json.hpp>

namespace mcp {

void PeerRequests::ask(std::string_view method, const Json& params, std::optional<Time> deadline,
                       const std::stop_token& stop, Then then) {
  // Not a small integer: a careless client could take that for the reply to a request of its own.
  std::string id = serialize("server-" + std::to_string(++requests_));
  link_.send(request_message(id, method, params), {});
  Pending& pending = pending_[id];
  pending.then = std::move(then);
  if (deadline) pending.alarm = link_.at(*deadline, [this, id] { withdraw(id)(nullptr); });
  pending.on_stop.emplace(stop, [this, id] { withdraw(id); });
}

void PeerRequests::on_response(const Json& response) {
  const auto id = as_id(member(response, "id"));
  if (const auto answered = pending_.extract(id.value_or(""))) answered.mapped().then(response);
}

void PeerRequests::on_input_ended() {
  listens_ = false;
  while (!pending_.empty()) pending_.extract(pending_.begin()).mapped().then(nullptr);
}

PeerRequests::Then PeerRequests::withdraw(const std::string& id) {
  link_.send(request_message(std::nullopt, "notifications/cancelled", {{"requestId", parse_json(id)}}), {});
  return std::move(pending_.extract(id).mapped().then);
}

}  // namespace mcp
