#include "tests/e2e/far/slow_link.hpp"

#include <array>
#include <deque>
#include <utility>

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>

namespace far_shells {
namespace {

/// `use` is bind or connect.
base::Descriptor loopback_socket(const std::string& port, int (*use)(int, const sockaddr*, socklen_t)) {
  base::Descriptor opened(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot open a socket");
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(std::stoi(port)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  base::checked(use(opened.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
                "cannot use a port");
  return opened;
}

bool readable(const base::Descriptor& socket, int wait_ms) {
  pollfd watched{.fd = socket.get(), .events = POLLIN};
  return poll(&watched, 1, wait_ms) > 0;
}

}  // namespace

SlowLink::SlowLink(const std::string& to_port, std::chrono::milliseconds one_way)
    : listener_(loopback_socket(port, bind)) {
  base::checked(listen(listener_.get(), 1), "cannot listen");
  carrier_ = std::jthread([=, this](const std::stop_token& stop) { carry(stop, to_port, one_way); });
}

void SlowLink::carry(const std::stop_token& stop, const std::string& to_port,
                     std::chrono::milliseconds one_way) {
  while (!readable(listener_, 5)) {
    if (stop.stop_requested()) return;
  }
  const std::array ends{base::Descriptor(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)),
                        loopback_socket(to_port, connect)};
  // The delayed pieces, indexed by the end that will receive them. An empty piece ends the stream.
  std::array<std::deque<std::pair<guide::Clock::time_point, std::string>>, 2> held;
  std::array<char, 65536> buffer{};
  while (!stop.stop_requested()) {
    for (std::size_t end = 0; end < 2; ++end) {
      const auto now = guide::Clock::now();
      if (readable(ends.at(end), 1)) {
        const ssize_t size = recv(ends.at(end).get(), buffer.data(), buffer.size(), 0);
        held.at(1 - end).emplace_back(now + one_way, std::string(buffer.data(), std::max<ssize_t>(size, 0)));
      }
      for (auto& due = held.at(end); !silent && !due.empty() && due.front().first <= now; due.pop_front()) {
        const std::string& piece = due.front().second;
        if (send(ends.at(end).get(), piece.data(), piece.size(), MSG_NOSIGNAL) <= 0) return;
      }
    }
  }
}

}  // namespace far_shells
