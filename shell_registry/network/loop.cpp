#include "shell_registry/network/loop.hpp"

#include <cerrno>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/posix/socket.hpp"
#include "shell_registry/network/pending.hpp"

namespace shell_registry::network {
namespace {

/// A wait's error can be ignored: a cancelled wait is no longer pending, and the next system call reports any
/// other.
auto wait_handler(Pending<>& pending, std::function<void()> callback) {
  return [trigger = pending.arm(std::move(callback))](const boost::system::error_code&) { trigger(); };
}

template <class Value>
void set_option(int socket, int level, int name, const Value& value) {
  ::setsockopt(socket, level, name, &value, sizeof value);
}

}  // namespace

void post_to_loop(boost::asio::io_context& io, std::function<void()> work) {
  boost::asio::post(io, std::move(work));
}

struct Timer::Watch {
  boost::asio::steady_timer timer;
  Pending<> expiry;
};

Timer::Timer(boost::asio::io_context& io) : watch_(new Watch{boost::asio::steady_timer(io)}) {}
Timer::~Timer() = default;

void Timer::set(std::chrono::milliseconds delay, std::function<void()> on_time) {
  watch_->timer.expires_after(delay);
  watch_->timer.async_wait(wait_handler(watch_->expiry, std::move(on_time)));
}

void Timer::cancel() {
  watch_->expiry.cancel();
  watch_->timer.cancel();
}

struct Socket::Watch {
  explicit Watch(boost::asio::io_context& io) : stream(io) {}

  boost::asio::posix::stream_descriptor stream;
  Pending<> readable;
  Pending<> writable;
};

std::optional<Socket> Socket::adopt(boost::asio::io_context& io, base::Descriptor descriptor) {
  auto watch = std::make_unique<Watch>(io);
  boost::system::error_code error;
  if (watch->stream.assign(descriptor.get(), error)) return std::nullopt;
  const int socket = descriptor.release();
  if (watch->stream.native_non_blocking(true, error)) return std::nullopt;
  // The caller makes listeners and the sockets of another namespace, and may not have set close-on-exec.
  ::fcntl(socket, F_SETFD, FD_CLOEXEC);
  // The two ends have decided how to batch their bytes, and Nagle's algorithm would only add a delay.
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  // A silent connection has no time limit, so this is what ends it if its peer has vanished.
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  return Socket(std::move(watch));
}

Socket::Socket(std::unique_ptr<Watch> watch) : watch_(std::move(watch)) {}
Socket::Socket(Socket&&) noexcept = default;
Socket& Socket::operator=(Socket&&) noexcept = default;
Socket::~Socket() = default;

int Socket::descriptor() const {
  return watch_->stream.native_handle();
}

void Socket::when_readable(std::function<void()> on_readable) {
  watch_->stream.async_wait(boost::asio::posix::descriptor_base::wait_read,
                            wait_handler(watch_->readable, std::move(on_readable)));
}

void Socket::when_writable(std::function<void()> on_writable) {
  watch_->stream.async_wait(boost::asio::posix::descriptor_base::wait_write,
                            wait_handler(watch_->writable, std::move(on_writable)));
}

Socket::Received Socket::receive() {
  using enum Received::Kind;
  // One buffer serves all sockets, so that a silent connection has none.
  thread_local std::vector<char> buffer(chunk_bytes);
  const ssize_t size = ::recv(watch_->stream.native_handle(), buffer.data(), buffer.size(), 0);
  if (size < 0) return {errno == EAGAIN ? nothing_yet : failure};
  return {size == 0 ? end : bytes, {buffer.data(), static_cast<std::size_t>(size)}};
}

std::optional<std::size_t> Socket::send(std::string_view bytes) {
  const ssize_t size = bytes.empty() ? 0 : base::send_now(watch_->stream.native_handle(), bytes);
  if (size >= 0) return size;
  return errno == EAGAIN ? std::optional<std::size_t>(0) : std::nullopt;
}

void Socket::finish_sending() {
  ::shutdown(watch_->stream.native_handle(), SHUT_WR);
}

void Socket::reset_on_close() {
  set_option(watch_->stream.native_handle(), SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
}

}  // namespace shell_registry::network
