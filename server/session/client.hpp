#pragma once

#include <functional>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "protocol/stdio_transport.hpp"
#include "server/parts.hpp"
#include "server/session/continuity.hpp"
#include "server/session/greeting.hpp"

namespace server::session {

/// One client of a session, served on the stdin and stdout that its server has handed over. Destroying it
/// lets go of those, stops no command, and makes the results that it never got unread again.
class Client {
 public:
  /// `descriptors` are its stdin, stdout and journal. `on_end` must not destroy this at once. Throws
  /// std::runtime_error.
  Client(boost::asio::io_context& io, WatchedShells& shells, const Greeting& greeting, const Options& options,
         std::vector<base::Descriptor> descriptors, Succession& succession,
         const std::function<void()>& on_end);

  [[nodiscard]] shell_registry::Duration linger() const { return linger_; }

 private:
  std::vector<base::Descriptor> descriptors_;
  shell_registry::Duration linger_;
  mcp::StdioStreams streams_;
  Continuity continuity_;
  shell_registry::Registry registry_;
  ClientService tools_;
  mcp::StdioTransport transport_;
};

}  // namespace server::session
