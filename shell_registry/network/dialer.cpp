#include "shell_registry/network/dialer.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "shell_registry/network/dialable.hpp"

namespace shell_registry::network {
namespace {

/// Returns what `connect` does.
int start_connecting(int socket, const Address& address, std::uint16_t port) {
  if (address.is_v4()) {
    sockaddr_in peer{.sin_family = AF_INET, .sin_port = htons(port)};
    std::memcpy(&peer.sin_addr, address.bytes().data(), sizeof peer.sin_addr);
    return ::connect(socket, reinterpret_cast<const sockaddr*>(&peer), sizeof peer);
  }
  sockaddr_in6 peer{.sin6_family = AF_INET6, .sin6_port = htons(port)};
  std::memcpy(&peer.sin6_addr, address.bytes().data(), sizeof peer.sin6_addr);
  return ::connect(socket, reinterpret_cast<const sockaddr*>(&peer), sizeof peer);
}

}  // namespace

base::Descriptor open_tcp_socket(int family) {
#ifdef __APPLE__
  base::Descriptor socket(::socket(family, SOCK_STREAM, 0));
  if (socket) ::fcntl(socket.get(), F_SETFD, FD_CLOEXEC);
  return socket;
#else
  return base::Descriptor(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
#endif
}

Dialer::Dialer(boost::asio::io_context& io, std::vector<Address> addresses, std::uint16_t port,
               const Limits& limits, OpenSocket open_socket, Done done)
    : io_(io),
      untried_(in_dialling_order(std::move(addresses))),
      port_(port),
      head_start_(limits.head_start),
      open_socket_(std::move(open_socket)),
      done_(std::move(done)),
      next_attempt_(io),
      deadline_(io) {
  next_attempt_.set_soon([this] { try_next(); });
  deadline_.set(limits.dial, [this] { finish({}, std::make_error_code(std::errc::timed_out)); });
}

void Dialer::try_next() {
  if (untried_.empty()) {
    if (attempts_.empty()) finish({}, error_);
    return;
  }
  const Address address = untried_.front();
  untried_.erase(untried_.begin());
  // Opening the socket may destroy this dialer, so from here on only locals are used.
  const auto opened =
      opening_.arm([this, address](base::Descriptor socket) { start_attempt(std::move(socket), address); });
  const OpenSocket open_socket = open_socket_;
  opened(open_socket(address.is_v4() ? AF_INET : AF_INET6));
}

void Dialer::start_attempt(base::Descriptor unconnected, const Address& address) {
  auto socket = unconnected ? Socket::adopt(io_, std::move(unconnected)) : std::nullopt;
  if (!socket || (start_connecting(socket->descriptor(), address, port_) != 0 && errno != EINPROGRESS))
    return fail_attempt(errno);
  const auto attempt = attempts_.insert(attempts_.end(), std::move(*socket));
  attempt->when_writable([this, attempt] { end_attempt(attempt); });
  next_attempt_.set(head_start_, [this] { try_next(); });
}

void Dialer::end_attempt(std::list<Socket>::iterator attempt) {
  int error = 0;
  socklen_t size = sizeof error;
  if (::getsockopt(attempt->descriptor(), SOL_SOCKET, SO_ERROR, &error, &size) != 0) error = errno;
  if (error == 0) return finish(std::move(*attempt), {});
  attempts_.erase(attempt);
  fail_attempt(error);
}

void Dialer::fail_attempt(int error) {
  // Keep "Connection refused" as the reason. It says more than a later "Network is unreachable" for the other
  // address family.
  if (error_ != std::errc::connection_refused) error_.assign(error, std::generic_category());
  next_attempt_.set_soon([this] { try_next(); });
}

void Dialer::finish(std::optional<Socket> socket, std::error_code error) {
  attempts_.clear();
  next_attempt_.cancel();
  deadline_.cancel();
  std::exchange(done_, nullptr)(std::move(socket), error);
}

}  // namespace shell_registry::network
