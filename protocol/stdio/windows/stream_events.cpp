#include "protocol/stdio/stream_events.hpp"

#include <atomic>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

#include "protocol/stdio/windows/stream_state.hpp"

namespace mcp {

struct StreamEvents::State : std::enable_shared_from_this<State> {
  using Lock = Stream::State::Lock;

  State(boost::asio::io_context& loop, Stream::State& from, Stream::State& to, std::function<bool()> handler)
      : io(loop), waiting(loop.get_executor()), input(from), output(to), on_event(std::move(handler)) {}

  void listen(const std::function<void()>& on_change) {
    for (Stream::State* stream : {&input, &output}) {
      const Lock lock(stream->mutex);
      stream->on_change = on_change;
    }
  }

  /// Has `on_event` called on the loop. Any thread may call this.
  void ring() {
    if (is_ringing.exchange(true)) return;
    boost::asio::post(io, [this, alive = weak_from_this()] {
      if (alive.expired() || !waiting.owns_work()) return;
      is_ringing = false;
      if (!on_event()) return waiting.reset();
      look_at_input();
    });
  }

  /// The thread announces bytes only once, but an event is due for as long as they wait.
  void look_at_input() {
    Lock lock(input.mutex);
    if (wants_input) input.start_thread(&Stream::State::read_until_end);
    if (wants_input && (!input.bytes.empty() || input.has_ended)) ring();
    if (!input.has_ended) return;
    // A client that is killed closes both of its pipes, so the output need not be watched until now.
    lock = Lock(output.mutex);
    if (output.type != FILE_TYPE_PIPE || std::exchange(output.looks_for_hang_up, true)) return;
    output.start_thread(&Stream::State::write_until_end);
    output.changed.notify_all();
  }

  boost::asio::io_context& io;
  /// Keeps `io_context::run` from returning while only the threads are at work.
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> waiting;
  Stream::State& input;
  Stream::State& output;
  std::function<bool()> on_event;
  std::atomic<bool> is_ringing = false;
  bool wants_input = false;
};

StreamEvents::StreamEvents(boost::asio::io_context& io, const Stream& input, const Stream& output,
                           std::function<bool()> on_event)
    : state_(std::make_shared<State>(io, *input.state_, *output.state_, std::move(on_event))) {
  state_->listen([state = state_.get()] { state->ring(); });
}

StreamEvents::~StreamEvents() {
  state_->listen(nullptr);
}

bool StreamEvents::watch_input(bool wanted) {
  state_->wants_input = wanted;
  state_->look_at_input();
  return true;
}

// There is nothing to watch, since the writing thread announces the end of every write.
void StreamEvents::watch_output(bool /*wanted*/) {}

}  // namespace mcp
