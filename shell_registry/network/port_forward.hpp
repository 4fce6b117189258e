#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/posix/descriptor.hpp"
#include "shell_registry/network/limits.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace shell_registry::network {

class Listener;

/// Relays each connection to a port of 127.0.0.1, or else of ::1. It runs on the thread of `io`, which must
/// outlive it. Destroying it closes all its sockets, and `open_socket` is not called again. That is safe even
/// from inside `open_socket`.
class PortForward {
 public:
  /// `open_socket` makes an unconnected TCP socket of AF_INET or AF_INET6, which may belong to another
  /// network namespace, or returns an empty descriptor. Throws std::runtime_error if the loop can't watch
  /// `listener`.
  PortForward(boost::asio::io_context& io, base::Descriptor listener, std::uint16_t port,
              std::function<base::Descriptor(int family)> open_socket, const Limits& limits = {});
  ~PortForward();

 private:
  std::unique_ptr<Listener> listener_;
};

}  // namespace shell_registry::network
