#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include <unistd.h>

#include "server/ipc/listener.hpp"
#include "server/ipc/socket_folder.hpp"
#include "server/ipc/wire.hpp"
#include "server/log.hpp"

namespace server::ipc {

/// The server's side of the handshake, and the connections that it has let in. `State` is what its owner
/// keeps for each. Only a peer that has met the challenge is heard.
template <class State>
class Gate {
 public:
  using Socket = boost::asio::posix::stream_descriptor;

  struct Peer {
    Peer(boost::asio::io_context& io, base::Descriptor accepted, std::size_t max_message_bytes)
        : socket(io, accepted.get()), wire(accepted.release(), max_message_bytes) {}

    /// What the socket does not take now stays queued.
    void send(const Message& message) {
      wire.queue(message);
      wire.flush();
    }

    Socket socket;
    Wire wire;
    /// Empty once the peer has met it.
    std::optional<Challenge> challenge{std::in_place};
    State state{};
  };
  using PeerPtr = std::shared_ptr<Peer>;

  struct Terms {
    std::string_view version;
    std::size_t max_message_bytes;
    /// The message for a peer that has not met the challenge.
    std::string refusal;
    std::function<void(const PeerPtr&, const Message&)> on_request;
    /// If set, runs when a peer has been dropped.
    std::function<void(const PeerPtr&)> on_gone;
  };

  Gate(boost::asio::io_context& io, Log& log, Terms terms) : io_(io), log_(log), terms_(std::move(terms)) {}

  [[nodiscard]] Listener& listener() { return listener_; }
  [[nodiscard]] const std::list<PeerPtr>& peers() const { return peers_; }

  void admit(base::Descriptor socket) {
    const auto is_unproven = [](const PeerPtr& peer) { return peer->challenge.has_value(); };
    if (std::ranges::count_if(peers_, is_unproven) == max_unproven)
      peers_.erase(std::ranges::find_if(peers_, is_unproven));
    try {
      const PeerPtr& peer =
          peers_.emplace_back(std::make_shared<Peer>(io_, std::move(socket), terms_.max_message_bytes));
      peer->send({Kind::challenge,
                  {std::string(terms_.version), peer->challenge->token(), std::to_string(getpid()),
                   SHELL_REGISTRY_VERSION}});
      await_requests(peer);
    } catch (const std::runtime_error& failure) {
      log_.warn("a connection was turned away: {}", failure.what());
    }
  }

  void drop(const PeerPtr& peer) {
    if (peers_.remove(peer) > 0 && terms_.on_gone) terms_.on_gone(peer);
  }

  /// Runs `then` when the peer's socket is ready, unless the peer has been dropped by then.
  static void when_ready(const PeerPtr& peer, Socket::wait_type wait,
                         std::function<void(const PeerPtr&)> then) {
    peer->socket.async_wait(wait,
                            [weak = std::weak_ptr(peer), then = std::move(then)](boost::system::error_code) {
                              if (const PeerPtr still_here = weak.lock()) then(still_here);
                            });
  }

 private:
  /// The most peers that may have yet to meet their challenge. Past this the oldest is closed, so that idle
  /// connections keep nobody out.
  static constexpr std::ptrdiff_t max_unproven = 32;

  void await_requests(const PeerPtr& peer) {
    when_ready(peer, Socket::wait_read, [this](const PeerPtr& ready) { read(ready); });
  }

  void read(const PeerPtr& peer) {
    peer->wire.receive();
    while (const auto request = peer->wire.take()) {
      if (peer->challenge && !peer->challenge->take_proof()) {
        peer->send({Kind::refusal, {terms_.refusal}});
        return drop(peer);
      }
      peer->challenge.reset();
      terms_.on_request(peer, *request);
      if (std::ranges::count(peers_, peer) == 0 || !peer->socket.is_open()) return;
    }
    peer->wire.ended() ? drop(peer) : await_requests(peer);
  }

  boost::asio::io_context& io_;
  Log& log_;
  Terms terms_;
  std::list<PeerPtr> peers_;
  Listener listener_{io_, [this](base::Descriptor socket) { admit(std::move(socket)); }};
};

}  // namespace server::ipc
