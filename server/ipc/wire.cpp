#include "server/ipc/wire.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "base/posix/socket.hpp"

namespace server::ipc {
namespace {

// A piece is a length and that many bytes. A message is one piece, which holds a byte for its kind and then a
// piece for each field.
using Length = std::uint32_t;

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
  const ssize_t sent = base::send_now(socket_, outgoing_, descriptors);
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
  const ssize_t size = base::receive_now(socket_, buffer, descriptors_);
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

}  // namespace server::ipc
