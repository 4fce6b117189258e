#pragma once

#include <functional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/posix/descriptor.hpp"

namespace server::ipc {

/// Accepts this user's connections to a Unix socket, and closes those of other users.
class Listener {
 public:
  Listener(boost::asio::io_context& io, std::function<void(base::Descriptor)> admit)
      : admit_(std::move(admit)), socket_(io), pause_(io) {}

  /// Takes the place of any earlier socket. Throws std::runtime_error.
  void start(base::Descriptor listening);
  [[nodiscard]] bool started() const { return socket_.is_open(); }

 private:
  void await_peers();

  std::function<void(base::Descriptor)> admit_;
  boost::asio::posix::stream_descriptor socket_;
  boost::asio::steady_timer pause_;
};

}  // namespace server::ipc
