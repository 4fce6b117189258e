#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/network/dialer.hpp"
#include "shell_registry/network/handshake.hpp"
#include "shell_registry/network/listener.hpp"
#include "shell_registry/network/lookups.hpp"
#include "shell_registry/network/proxy.hpp"
#include "shell_registry/network/relay.hpp"
#include "shell_registry/network/upstream.hpp"

namespace shell_registry::network {

/// What a proxy's connections share.
struct ProxyContext {
  boost::asio::io_context& io;
  /// Copy this pointer before calling one of its callbacks, since they may destroy the proxy.
  std::shared_ptr<const ProxySettings> settings;
  Upstreams upstreams;
  Lookups lookups;
  /// How many connections count towards `Limits::connections`.
  std::size_t served = 0;
};

/// One client of the proxy. Its steps are declared in their order. Any of them may destroy the connection, so
/// each calls the next as the last thing that it does.
class ProxyConnection final : public Listener::Connection {
 public:
  ProxyConnection(ProxyContext& context, Socket client, std::function<void()> close);
  ~ProxyConnection() override;

 private:
  void read_handshake();
  void check_rules();
  void ask();
  void take_answer(bool allowed);
  void choose_route();
  void take_lookup(const Lookup& lookup);
  void dial(std::vector<Address> addresses);
  void take_server(Socket server);
  void read_upstream_reply();
  void start_relay();

  void refuse(Refusal::Cause cause, std::string detail = "");
  /// Refuses the client because of the user's own proxy. `what` completes a sentence that starts "the proxy
  /// in https_proxy".
  void blame_upstream(const std::string& what);
  void send_last(const std::string& reply);
  void await_hangup();
  void close();

  [[nodiscard]] const Target& target() const { return handshake_.request().target; }
  /// The target, or the upstream proxy.
  [[nodiscard]] const Target& next_hop() const {
    return upstream_ != nullptr ? *upstream_->server : target();
  }
  [[nodiscard]] const HostRules& rules() const { return own_rules_ ? *own_rules_ : context_.settings->rules; }
  [[nodiscard]] const Limits& limits() const { return context_.settings->limits; }

  ProxyContext& context_;
  Socket client_;
  std::function<void()> close_;
  /// The time limit of the present step.
  Timer timer_;
  Handshake handshake_;
  bool is_served_ = false;
  Pending<bool> answer_;
  /// After the person has said yes: the proxy's rules plus one for this target.
  std::optional<HostRules> own_rules_;
  const Upstream* upstream_ = nullptr;
  Pending<const Lookup&> lookup_;
  std::optional<Dialer> dialer_;
  std::optional<Socket> server_;
  /// What an upstream proxy has sent, and the client has not been given.
  std::string from_upstream_;
  std::optional<Relay> relay_;
};

}  // namespace shell_registry::network
