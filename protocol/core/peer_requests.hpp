#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "protocol/jsonrpc.hpp"
#include "protocol/link.hpp"

namespace mcp {

/// The requests that the server makes of a client that has shaken hands.
class PeerRequests {
 public:
  /// Gets the whole response, or null if none came.
  using Then = std::function<void(const Json&)>;

  explicit PeerRequests(Link& link) : link_(link) {}

  /// Whether the client may be sent requests, which is from its `initialized` notification until its input
  /// ends.
  [[nodiscard]] bool listens() const { return listens_; }
  void on_initialized() { listens_ = true; }
  /// The ids of later requests count on from here.
  void skip_ids(std::uint64_t count) { requests_ = count; }
  void on_response(const Json& response);
  void on_input_ended();

  /// At `deadline` the request is withdrawn, and `then` gets null. On `stop` it is withdrawn without calling
  /// `then`.
  void ask(std::string_view method, const Json& params, std::optional<Time> deadline,
           const std::stop_token& stop, Then then);

 private:
  struct Pending {
    Then then;
    Alarm alarm;
    std::optional<std::stop_callback<std::function<void()>>> on_stop;
  };

  Then withdraw(const std::string& id);

  Link& link_;
  std::map<std::string, Pending> pending_;
  std::uint64_t requests_ = 0;
  bool listens_ = false;
};

}  // namespace mcp
