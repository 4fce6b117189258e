#include "server/ipc/caller.hpp"

#include <algorithm>
#include <cerrno>

#include <poll.h>

namespace server::ipc {

std::optional<Message> Caller::next(Time deadline) {
  for (;; wire_.receive()) {
    if (auto message = wire_.take()) return message;
    if (!socket_ || wire_.ended() || !await(POLLIN, deadline)) return std::nullopt;
  }
}

void Caller::ask(const Message& challenge, const std::string& commands, const Message& request, Time deadline,
                 std::span<const int> descriptors) {
  challenge_.emplace(std::string(challenge.field(1))).meet(commands);
  wire_.queue(request);
  // Nothing has been sent on the socket yet, so the first flush has room for the descriptors.
  wire_.flush(descriptors);
  while (wire_.unsent() > 0 && await(POLLOUT, deadline)) wire_.flush();
}

bool Caller::await(short event, Time deadline) const {
  for (pollfd socket{.fd = socket_.get(), .events = event};;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    const int ready = poll(&socket, 1, deadline == Time::max() ? -1 : std::max(static_cast<int>(left), 0));
    if (ready >= 0) return ready > 0;
    if (errno != EINTR) throw base::system_failure("waiting for a server");
  }
}

}  // namespace server::ipc
