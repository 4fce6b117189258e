#include "base/posix/socket.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cerrno>
#include <climits>
#include <cstring>

#include <poll.h>
#include <sys/socket.h>

#include "base/posix/system.hpp"

namespace base {
namespace {

constexpr std::size_t max_descriptors = 3;

struct SocketMessage {
  SocketMessage(char* bytes, std::size_t size) : data{bytes, size} {}
  SocketMessage(const SocketMessage&) = delete;

  iovec data;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(max_descriptors * sizeof(int))> control{};
  msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = sizeof control};
};

}  // namespace

ssize_t send_now(int socket, std::string_view bytes, std::span<const int> descriptors) {
  assert(descriptors.size() <= max_descriptors);
  SocketMessage message(const_cast<char*>(bytes.data()), bytes.size());
  if (!descriptors.empty()) {
    auto* rights = reinterpret_cast<cmsghdr*>(message.control.data());
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
    std::memcpy(message.control.data() + CMSG_LEN(0), descriptors.data(), descriptors.size_bytes());
  }
  message.header.msg_controllen = descriptors.empty() ? 0 : CMSG_SPACE(descriptors.size_bytes());
  return send_message(socket, message.header);
}

ssize_t receive_now(int socket, std::span<char> bytes, std::vector<Descriptor>& descriptors) {
  SocketMessage message(bytes.data(), bytes.size());
  const ssize_t size = receive_message(socket, message.header);
  const cmsghdr* rights = size > 0 ? CMSG_FIRSTHDR(&message.header) : nullptr;
  if (rights == nullptr || rights->cmsg_type != SCM_RIGHTS) return size;
  descriptors.clear();
  for (std::size_t at = CMSG_LEN(0); at < rights->cmsg_len; at += sizeof(int)) {
    int descriptor = -1;
    std::memcpy(&descriptor, message.control.data() + at, sizeof descriptor);
    descriptors.emplace_back(descriptor);
  }
  return size;
}

bool await_readable(int socket, std::chrono::steady_clock::time_point deadline) {
  using std::chrono::milliseconds;
  pollfd readable{.fd = socket, .events = POLLIN};
  int ready = 0;
  do {
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    ready = ::poll(&readable, 1, static_cast<int>(std::clamp<milliseconds::rep>(left.count(), 0, INT_MAX)));
  } while (ready < 0 && errno == EINTR);
  return ready > 0;
}

}  // namespace base
