#pragma once

#include <functional>
#include <memory>
#include <string>

#include "protocol/service.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace mcp {

/// A client's stdin and stdout, on Windows as descriptors of the C runtime. They stay the caller's, and must
/// outlive the transport.
struct StdioStreams {
  int input = 0;
  int output = 1;
  /// They lead to a relay such as sshd, which reads replies that the client may never get. A reply then
  /// counts as received only once the client has sent something after it.
  bool relayed = false;
  /// If not negative, a journal file. With that, another process can take over if this one is killed. Not on
  /// Windows.
  int journal = -1;
  /// The error for the requests that an earlier process has left open in the journal.
  std::string why_unanswered;
};

/// Serves one client on stdin and stdout, which may be pipes, sockets, files or terminals. It never blocks,
/// and stops reading while the client is behind with its own reading. SIGPIPE must not be fatal.
class StdioTransport {
 public:
  enum class Ending { input_answered, output_closed };

  /// `on_end` runs once: when input has ended and every call is answered, or as soon as output is closed.
  /// Throws std::system_error.
  StdioTransport(boost::asio::io_context& io, const Service& service, std::function<void(Ending)> on_end,
                 const StdioStreams& streams = {});
  /// Calls in flight are not cancelled, but their answers are dropped. Don't destroy it from inside `on_end`.
  ~StdioTransport();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mcp
