#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/network/http.hpp"
#include "shell_registry/network/refusal.hpp"

namespace shell_registry::network {

/// The proxy's side of a connection's start, in SOCKS5 (RFC 1928) or HTTP. It does no I/O.
class Handshake {
 public:
  enum class State { reading, complete, malformed };

  /// Adds what is to be sent to the client to `reply`. Call it only as long as it returns `reading`.
  State read(std::string_view bytes, std::string& reply);

  // These are for a handshake that is complete.

  [[nodiscard]] const Request& request() const { return request_; }
  /// What the client has sent after its request.
  [[nodiscard]] std::string take_early_bytes();
  /// The reply that tells the client that it is connected. It is empty for a plain HTTP request.
  [[nodiscard]] std::string acceptance() const;
  [[nodiscard]] std::string rejection(const Refusal& refusal) const;

 private:
  State read_socks_greeting(std::string& reply);
  State read_socks_request(std::string& reply);
  State read_http(std::string& reply);
  [[nodiscard]] unsigned byte_at(std::size_t index) const {
    return static_cast<unsigned char>(unread_[index]);
  }

  std::string unread_;
  /// Set once a SOCKS5 greeting has been answered.
  bool is_socks_ = false;
  Request request_;
};

}  // namespace shell_registry::network
