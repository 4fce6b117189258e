#pragma once

#include <functional>
#include <memory>

#include "protocol/service.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace mcp {

/// Serves one client on stdin and stdout, which may be pipes, sockets, files or terminals. It never blocks,
/// and stops reading while the client is behind with its own reading. SIGPIPE must not be fatal.
class StdioTransport {
 public:
  enum class Ending { input_answered, output_closed };

  /// `on_end` runs once: when input has ended and every call is answered, or as soon as output is closed.
  StdioTransport(boost::asio::io_context& io, const Service& service, std::function<void(Ending)> on_end);
  /// The `io_context` must not run again after this.
  ~StdioTransport();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mcp
