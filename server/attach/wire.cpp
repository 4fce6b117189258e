#include "server/attach/wire.hpp"

#include <array>
#include <cassert>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include <sys/socket.h>

#include "base/posix/system.hpp"

namespace server::attach {
namespace {

// A piece is a length and that many bytes. A message is a piece that holds its kind, and a piece a field.
using Length = std::uint32_t;

constexpr std::size_t max_descriptors = 3;

/// The header for one `sendmsg` or `recvmsg`, with room for descriptors.
struct SocketMessage {
  SocketMessage(char* bytes, std::size_t size) : data{bytes, size} {}
  SocketMessage(const SocketMessage&) = delete;

  iovec data;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(max_descriptors * sizeof(int))> control{};
  msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = sizeof control};
};

void put_piece(std::string& bytes, std::string_view piece) {
  const auto length = static_cast<Length>(piece.size());
  bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(piece);
}

std::optional<std::string_view> take_piece(std::string_view& bytes) {
  Length length = 0;
  if (bytes.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length) return std::nullopt;
  const std::string_view piece = bytes.substr(sizeof length, length);
  bytes.remove_prefix(sizeof length + length);
  return piece;
}

}  // namespace

void Wire::queue(const Message& message) {
  std::string body(1, static_cast<char>(message.kind));
  for (const std::string& field : message.fields) put_piece(body, field);
  put_piece(outgoing_, body);
}

void Wire::flush(std::span<const int> descriptors) {
  assert(descriptors.size() <= max_descriptors);
  SocketMessage message(outgoing_.data(), outgoing_.size());
  if (!descriptors.empty()) {
    auto* rights = reinterpret_cast<cmsghdr*>(message.control.data());
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
    std::memcpy(message.control.data() + CMSG_LEN(0), descriptors.data(), descriptors.size_bytes());
  }
  message.header.msg_controllen = descriptors.empty() ? 0 : CMSG_SPACE(descriptors.size_bytes());
  const ssize_t sent = base::send_now(socket_, message.header);
  if (sent >= 0) {
    outgoing_.erase(0, sent);
  } else if (errno != EAGAIN) {
    outgoing_.clear();  // The peer has gone. `receive` reports that after its last message.
  }
}

void Wire::receive() {
  incoming_.erase(0, taken_);
  taken_ = 0;
  std::array<char, 64 << 10> buffer;
  SocketMessage message(buffer.data(), buffer.size());
  const ssize_t size = base::receive_now(socket_, message.header);
  if (const cmsghdr* rights = size > 0 ? CMSG_FIRSTHDR(&message.header) : nullptr;
      rights && rights->cmsg_type == SCM_RIGHTS) {
    descriptors_.clear();
    for (std::size_t at = CMSG_LEN(0); at < rights->cmsg_len; at += sizeof(int)) {
      int descriptor = -1;
      std::memcpy(&descriptor, message.control.data() + at, sizeof descriptor);
      descriptors_.emplace_back(descriptor);
    }
  }
  if (size == 0 || (size < 0 && errno != EAGAIN) || incoming_.size() > max_incoming_) {
    ended_ = true;
  } else if (size > 0) {
    incoming_.append(buffer.data(), size);
  }
}

std::optional<Message> Wire::take() {
  std::string_view rest = std::string_view(incoming_).substr(taken_);
  auto body = take_piece(rest);
  if (!body) return std::nullopt;
  taken_ = incoming_.size() - rest.size();

  Message message{};
  if (body->empty()) return message;
  message.kind = static_cast<Kind>(body->front());
  body->remove_prefix(1);
  while (const auto field = take_piece(*body)) message.fields.emplace_back(*field);
  return message;
}

}  // namespace server::attach
