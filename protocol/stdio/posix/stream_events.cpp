#include "protocol/stdio/stream_events.hpp"

#include <utility>

#include <boost/asio/posix/stream_descriptor.hpp>

#include "base/posix/stream_watch.hpp"
#include "protocol/stdio/posix/stream_state.hpp"

namespace mcp {

// Asio sets O_NONBLOCK on whatever it waits for. So it waits for a StreamWatch instead of stdin and stdout.
struct StreamEvents::State : std::enable_shared_from_this<State> {
  State(boost::asio::io_context& io, int input, int output, std::function<bool()> handler)
      : watch(input, output), notifier(io, watch.notifier()), on_event(std::move(handler)) {}
  State(const State&) = delete;
  ~State() { notifier.release(); }

  void wait() {
    notifier.async_wait(boost::asio::posix::descriptor_base::wait_read,
                        [this, alive = weak_from_this()](boost::system::error_code error) {
                          if (error || alive.expired()) return;
                          watch.clear();
                          const bool goes_on = on_event();
                          watch.rearm();
                          if (goes_on) wait();
                        });
  }

  base::StreamWatch watch;
  /// Its descriptor stays the watch's.
  boost::asio::posix::stream_descriptor notifier;
  std::function<bool()> on_event;
};

StreamEvents::StreamEvents(boost::asio::io_context& io, const Stream& input, const Stream& output,
                           std::function<bool()> on_event)
    : state_(std::make_shared<State>(io, input.state_->descriptor, output.state_->descriptor,
                                     std::move(on_event))) {
  state_->wait();
}

StreamEvents::~StreamEvents() = default;

bool StreamEvents::watch_input(bool wanted) {
  return state_->watch.watch_input(wanted);
}

void StreamEvents::watch_output(bool wanted) {
  state_->watch.watch_output(wanted);
}

}  // namespace mcp
