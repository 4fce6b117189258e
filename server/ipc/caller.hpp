#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "server/ipc/socket_folder.hpp"
#include "server/ipc/wire.hpp"

namespace server::ipc {

/// The side of the handshake that connects, and that waits for each answer. Throws std::system_error.
class Caller {
 public:
  using Clock = std::chrono::steady_clock;
  using Time = Clock::time_point;

  Caller(base::Descriptor socket, std::size_t max_message_bytes)
      : socket_(std::move(socket)), wire_(socket_.get(), max_message_bytes) {}

  /// Nothing if the wire has ended, or was silent until the deadline. A message that is waiting is taken even
  /// after that, so that one deadline can serve many callers.
  std::optional<Message> next(Time deadline);
  /// Meets the challenge and sends the first request. If the challenge can't be met, the error says that
  /// `commands` can't be used in a sandbox.
  void ask(const Message& challenge, const std::string& commands, const Message& request, Time deadline,
           std::span<const int> descriptors = {});

  [[nodiscard]] int socket() const { return socket_.get(); }
  [[nodiscard]] Wire& wire() { return wire_; }

 private:
  [[nodiscard]] bool await(short event, Time deadline) const;

  base::Descriptor socket_;
  Wire wire_;
  std::optional<Challenge> challenge_;
};

}  // namespace server::ipc
