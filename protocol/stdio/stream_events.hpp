#pragma once

#include <functional>
#include <memory>

#include <boost/asio/io_context.hpp>

#include "protocol/stdio/stream.hpp"

namespace mcp {

/// Tells the event loop when an input has bytes, an output has room, or the output has hung up.
class StreamEvents {
 public:
  /// The streams must outlive it. `on_event` may also run for no reason, and returns whether to go on
  /// waiting. Throws std::system_error.
  StreamEvents(boost::asio::io_context& io, const Stream& input, const Stream& output,
               std::function<bool()> on_event);
  StreamEvents(const StreamEvents&) = delete;
  ~StreamEvents();

  /// Starts or stops waiting for input. False if the system can't watch it, as for files and /dev/null, which
  /// are always ready.
  bool watch_input(bool wanted);
  /// Starts or stops waiting for room to write, after a write has found none.
  void watch_output(bool wanted);

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace mcp
