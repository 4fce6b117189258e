#include <array>
#include <deque>
#include <utility>

#include <sys/epoll.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/posix/descriptor.hpp"
#include "protocol/core/connection.hpp"
#include "protocol/core/limits.hpp"
#include "protocol/stdio/stream.hpp"
#include "protocol/stdio_transport.hpp"

namespace mcp {

namespace asio = boost::asio;

// Asio sets O_NONBLOCK on whatever it waits for. So stdin and stdout are in an epoll set of their own, and
// Asio waits for that.
class StdioTransport::Impl final : public Link {
 public:
  Impl(asio::io_context& io, const Service& service, std::function<void(Ending)> on_end)
      : io_(io),
        on_end_(std::move(on_end)),
        events_(io, base::checked(epoll_create1(EPOLL_CLOEXEC), "cannot watch stdin")),
        connection_(service, *this) {
    watch(EPOLL_CTL_ADD, output_, 0);  // Hang-ups are reported unasked.
    wait();
    schedule_turn();
  }

  void send(std::string message) override {
    if (!on_end_) return;
    message += '\n';
    unsent_bytes_ += message.size();
    unsent_.push_back(std::move(message));
    if (unsent_.size() == 1) write();
    if (unsent_bytes_ >= limits::unsent_bytes && !connection_.behind()) connection_.set_backlog(true);
    // A reply may have made room for more input, or have been the last one due.
    if (!watching_input_ || !unsent_.empty()) schedule_turn();
  }

  [[nodiscard]] Time now() const override { return Clock::now(); }

  [[nodiscard]] Alarm at(Time when, std::function<void()> action) override {
    auto timer = std::make_shared<asio::steady_timer>(io_, when);
    timer->async_wait(
        [this, wanted = std::weak_ptr(timer), action = std::move(action)](boost::system::error_code) {
          if (wanted.expired()) return;
          action();
          schedule_turn();
        });
    return timer;
  }

 private:
  void wait() {
    events_.async_wait(asio::posix::descriptor_base::wait_read, [this](boost::system::error_code error) {
      if (error) return;
      turn();
      if (on_end_) wait();
    });
  }

  void schedule_turn() {
    if (std::exchange(turn_scheduled_, true)) return;
    asio::post(io_, [this] {
      turn_scheduled_ = false;
      turn();
    });
  }

  /// Handles at most one buffer of input, so that a flood of requests can't starve the rest of the loop.
  void turn() {
    if (output_.hung_up()) end(Ending::output_closed);
    write();
    if (connection_.behind() && unsent_.empty()) connection_.set_backlog(false);
    read();
    if (input_ended_ && connection_.idle() && unsent_.empty()) end(Ending::input_answered);
    if (!on_end_) return;

    if (const bool wanted = !unsent_.empty(); wanted != watching_output_) {
      watching_output_ = wanted;
      watch(EPOLL_CTL_MOD, output_, wanted ? std::uint32_t{EPOLLOUT} : 0);
    }
    if (wants_input() != watching_input_) {
      // epoll refuses files and /dev/null, which are always ready.
      if (watch(watching_input_ ? EPOLL_CTL_DEL : EPOLL_CTL_ADD, input_, EPOLLIN)) {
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
        if (const auto frame = framer_.finish()) connection_.receive(*frame);
        return connection_.end_input();
      }
      unread_ = {buffer_.data(), *count};
    }
    while (wants_input() && !unread_.empty()) {
      if (const auto frame = framer_.next(unread_)) connection_.receive(*frame);
    }
  }

  void write() {
    while (on_end_ && !unsent_.empty()) {
      const auto count = output_.write_some(std::string_view(unsent_.front()).substr(written_));
      if (!count) return end(Ending::output_closed);
      if (*count == 0) return;
      written_ += *count;
      if (written_ < unsent_.front().size()) continue;
      unsent_bytes_ -= std::exchange(written_, 0);
      unsent_.pop_front();
    }
  }

  bool watch(int operation, const Stream& stream, std::uint32_t events) {
    epoll_event event{.events = events};
    return epoll_ctl(events_.native_handle(), operation, stream.descriptor(), &event) == 0;
  }

  void end(Ending ending) {
    if (on_end_) std::exchange(on_end_, nullptr)(ending);
  }

  asio::io_context& io_;
  /// Empty once it has run.
  std::function<void(Ending)> on_end_;
  asio::posix::stream_descriptor events_;
  bool turn_scheduled_ = false;

  Stream input_{STDIN_FILENO};
  std::array<char, 65536> buffer_;
  std::string_view unread_;
  Framer framer_;
  bool watching_input_ = false;
  bool input_ended_ = false;

  Stream output_{STDOUT_FILENO};
  std::deque<std::string> unsent_;
  std::size_t unsent_bytes_ = 0;
  /// Of the first unsent message.
  std::size_t written_ = 0;
  bool watching_output_ = false;

  Connection connection_;
};

StdioTransport::StdioTransport(asio::io_context& io, const Service& service,
                               std::function<void(Ending)> on_end)
    : impl_(std::make_unique<Impl>(io, service, std::move(on_end))) {}

StdioTransport::~StdioTransport() = default;

}  // namespace mcp
