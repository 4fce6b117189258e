#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "protocol/core/connection.hpp"
#include "protocol/core/limits.hpp"
#include "protocol/stdio/journal_file.hpp"
#include "protocol/stdio/outbox.hpp"
#include "protocol/stdio/stream.hpp"
#include "protocol/stdio/stream_events.hpp"
#include "protocol/stdio_transport.hpp"

namespace mcp {

namespace asio = boost::asio;

namespace {

/// How long after the end of input the output must stay open, for replies left in it to count as received.
constexpr std::chrono::milliseconds time_to_close_output{100};

/// Ends a line that a killed process may have left unfinished. If that line was complete after all, this
/// stands alone, so it is a message that clients ignore. They would not ignore an empty line.
constexpr const char* line_ender =
    R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"server-0"}})";

}  // namespace

class StdioTransport::Impl final : public Link {
 public:
  Impl(asio::io_context& io, const Service& service, std::function<void(Ending)> on_end,
       const StdioStreams& streams)
      : io_(io),
        on_end_(std::move(on_end)),
        journal_(streams.journal >= 0 ? map_journal(streams.journal) : nullptr),
        input_(streams.input),
        output_(streams.output),
        outbox_(output_, journal_.get(), streams.relayed),
        events_(io, input_, output_, std::bind_front(&Impl::on_event, this)),
        connection_(service, *this) {
    if (journal_) take_over(streams.why_unanswered);
    schedule_turn();
  }

  ~Impl() override {
    outbox_.confirm_read();
    // Close the journal first, so that the unanswered requests stay in it for the next process.
    journal_.reset();
  }

  void send(std::string message, DeliveryHooks hooks) override {
    if (!on_end_) return;
    message += '\n';
    outbox_.add(std::move(message), std::move(hooks));
    if (outbox_.unsent_lines() == 1) write();
    if (outbox_.unsent_bytes() >= limits::unsent_bytes && !connection_.behind())
      connection_.set_backlog(true);
    // A reply may have made room for more input, or have been the last one due.
    if (!watching_input_ || !all_sent()) schedule_turn();
  }

  [[nodiscard]] Time now() const override { return Clock::now(); }

  [[nodiscard]] Alarm at(Time when, std::function<void()> action) override {
    auto timer = std::make_shared<asio::steady_timer>(io_, when);
    timer->async_wait(
        [this, wanted = std::weak_ptr(timer), action = std::move(action)](boost::system::error_code) {
          if (wanted.expired()) return;
          // If we have been stalled, the answer that the alarm is about may have been waiting all along.
          read();
          if (!wanted.expired()) action();
          schedule_turn();
        });
    return timer;
  }

 private:
  void take_over(const std::string& why_unanswered) {
    // Revision 2026-07-28 has no handshake, and forbids that notification. It has no other that a server may
    // send unasked, so the line gets only its newline.
    if (journal_->line_open()) send(journal_->handshake().empty() ? "" : line_ender, {});
    connection_.keep_journal(*journal_, why_unanswered);
    unread_ = inherited_input_ = journal_->input();
  }

  [[nodiscard]] bool all_sent() const { return outbox_.unsent_lines() == 0 && output_.is_flushed(); }

  bool on_event() {
    turn();
    return on_end_ != nullptr;
  }

  void schedule_turn() {
    if (std::exchange(turn_scheduled_, true)) return;
    asio::post(io_, [this, alive = std::weak_ptr(alive_)] {
      if (alive.expired()) return;
      turn_scheduled_ = false;
      turn();
    });
  }

  /// Handles at most one buffer of input, so that a flood of requests can't starve the rest of the loop.
  void turn() {
    if (output_.hung_up()) end(Ending::output_closed);
    write();
    if (connection_.behind() && all_sent()) connection_.set_backlog(false);
    read();
    if (input_ended_ && connection_.idle() && all_sent()) end_when_answered();
    if (!on_end_) return;

    if (const bool wanted = !all_sent(); wanted != watching_output_) {
      watching_output_ = wanted;
      events_.watch_output(wanted);
    }
    if (wants_input() != watching_input_) {
      if (events_.watch_input(!watching_input_)) {
        watching_input_ = !watching_input_;
      } else {
        schedule_turn();
      }
    }
  }

  [[nodiscard]] bool wants_input() const { return on_end_ && !input_ended_ && connection_.has_room(); }

  void read() {
    if (wants_input() && unread_.empty()) {
      const auto count = input_.read_some(buffer_);
      if (!count) {
        input_ended_ = true;
        if (const auto frame = framer_.finish()) receive(*frame);
        return connection_.end_input();
      }
      unread_ = {buffer_.data(), *count};
      if (*count > 0) outbox_.on_input();
      if (journal_) journal_->add_input(unread_);
    }
    while (wants_input() && !unread_.empty()) {
      if (const auto frame = framer_.next(unread_)) receive(*frame);
    }
  }

  void receive(const Frame& frame) {
    // Take the line out of the journal before handling it, so that a process that takes over never runs it a
    // second time.
    if (journal_) journal_->keep_last_input(unread_.size());
    connection_.receive(frame);
  }

  void write() {
    if (on_end_ && !outbox_.write()) end(Ending::output_closed);
  }

  /// A client that is killed closes both streams, but not at the same instant. So wait a moment before
  /// counting its unread replies as received.
  void end_when_answered() {
    outbox_.confirm_read();
    if (outbox_.all_confirmed()) return end(Ending::input_answered);
    if (last_look_) return;
    last_look_ = at(now() + time_to_close_output, [this] {
      if (!output_.hung_up()) outbox_.confirm_all();
    });
  }

  void end(Ending ending) {
    if (on_end_) std::exchange(on_end_, nullptr)(ending);
  }

  asio::io_context& io_;
  /// Empty once it has been called, which marks the transport as ended.
  std::function<void(Ending)> on_end_;
  bool turn_scheduled_ = false;
  /// Tells handlers whether we are still here.
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
  std::shared_ptr<Journal> journal_;

  Stream input_;
  /// What an earlier process had read, but not handled.
  std::string inherited_input_;
  std::array<char, 65536> buffer_;
  std::string_view unread_;
  Framer framer_;
  bool watching_input_ = false;
  bool input_ended_ = false;

  Stream output_;
  Outbox outbox_;
  Alarm last_look_;
  bool watching_output_ = false;

  StreamEvents events_;

  Connection connection_;
};

StdioTransport::StdioTransport(asio::io_context& io, const Service& service,
                               std::function<void(Ending)> on_end, const StdioStreams& streams)
    : impl_(std::make_unique<Impl>(io, service, std::move(on_end), streams)) {}

StdioTransport::~StdioTransport() = default;

}  // namespace mcp
