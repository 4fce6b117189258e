#include "shell_registry/network/port_forward.hpp"

#include <optional>
#include <utility>

#include "shell_registry/network/dialer.hpp"
#include "shell_registry/network/listener.hpp"
#include "shell_registry/network/relay.hpp"

namespace shell_registry::network {
namespace {

class ForwardedConnection final : public Listener::Connection {
 public:
  ForwardedConnection(boost::asio::io_context& io, Socket client, std::uint16_t port,
                      Dialer::OpenSocket open_socket, const Limits& limits, std::function<void()> close)
      : client_(std::move(client)),
        dialer_(io, literal_addresses("localhost"), port, limits, std::move(open_socket),
                [this, &io, limits, close = std::move(close)](std::optional<Socket> server, std::error_code) {
                  if (!server) {
                    // A reset is the nearest thing to "Connection refused", once the client is connected.
                    client_.reset_on_close();
                    return close();
                  }
                  relay_.emplace(io, Relay::Side{std::move(client_)}, Relay::Side{std::move(*server)}, limits,
                                 close);
                }) {}

 private:
  Socket client_;
  Dialer dialer_;
  std::optional<Relay> relay_;
};

}  // namespace

PortForward::PortForward(boost::asio::io_context& io, base::Descriptor listener, std::uint16_t port,
                         std::function<base::Descriptor(int family)> open_socket, const Limits& limits) {
  // Each dialer copies its function, so share the caller's, which may have state.
  const auto open = [shared = std::make_shared<Dialer::OpenSocket>(std::move(open_socket))](int family) {
    return (*shared)(family);
  };
  listener_ =
      std::make_unique<Listener>(io, std::move(listener), limits.connections, limits.accept_pause,
                                 [&io, port, open, limits](Socket client, std::function<void()> close) {
                                   return std::make_unique<ForwardedConnection>(
                                       io, std::move(client), port, open, limits, std::move(close));
                                 });
}

PortForward::~PortForward() = default;

}  // namespace shell_registry::network
