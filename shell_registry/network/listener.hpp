#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>

#include "base/posix/descriptor.hpp"
#include "shell_registry/network/limits.hpp"
#include "shell_registry/network/loop.hpp"

namespace shell_registry::network {

/// Accepts connections and owns them.
class Listener {
 public:
  class Connection {
   public:
    virtual ~Connection() = default;
  };
  /// Makes the connection for a new client. `close` destroys that connection, so it must be the last thing
  /// that the connection calls, and never from its constructor.
  using Admit = std::function<std::unique_ptr<Connection>(Socket client, std::function<void()> close)>;

  /// While there are `capacity` connections, others wait in the kernel's queue. Throws std::system_error.
  Listener(boost::asio::io_context& io, base::Descriptor listening, std::size_t capacity,
           Limits::Duration accept_pause, Admit admit);

 private:
  using Connections = std::list<std::unique_ptr<Connection>>;

  void await_client();
  void accept_client();
  void remove(Connections::iterator place);

  boost::asio::io_context& io_;
  Socket socket_;
  std::size_t capacity_;
  Limits::Duration accept_pause_;
  Timer pause_;
  Admit admit_;
  Connections connections_;
};

}  // namespace shell_registry::network
