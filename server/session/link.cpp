#include "server/session/link.hpp"

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <utility>

#include <poll.h>

#include "base/quoting.hpp"
#include "server/attach/socket_folder.hpp"

namespace server::session {

Link::Link(base::Descriptor socket, std::string session)
    : socket_(std::move(socket)), session_(std::move(session)) {}

std::optional<Link::Challenge> Link::challenge(Time deadline) {
  const auto message = next(deadline);
  if (!message) return std::nullopt;
  if (message->kind != Kind::challenge)
    throw std::runtime_error(the_session(session_) + " has a socket that is some other program's.");
  const auto field = [&](std::size_t index) { return std::string(message->field(index)); };
  pid_ = field(2);
  return Challenge{field(0), field(1), field(2), field(3)};
}

std::optional<Message> Link::ask(const Challenge& challenge, const Message& request,
                                 std::span<const int> descriptors, Time deadline) {
  const attach::Proof proof(challenge.token, "--session and stop");
  wire_.queue(request);
  // The socket is still empty, so the first try takes at least the descriptors.
  for (wire_.flush(descriptors); wire_.unsent() > 0; wire_.flush()) await(POLLOUT, deadline);
  return next(deadline);
}

std::optional<Message> Link::next(std::optional<Time> deadline) {
  for (;;) {
    if (auto message = wire_.take()) {
      if (message->kind == Kind::refusal) throw std::runtime_error(std::string(message->field(0)));
      return message;
    }
    if (wire_.ended()) return std::nullopt;
    await(POLLIN, deadline);
    wire_.receive();
  }
}

void Link::await(short event, std::optional<Time> deadline) const {
  using std::chrono::milliseconds;
  for (pollfd socket{.fd = socket_.get(), .events = event};;) {
    const auto left =
        deadline ? std::chrono::ceil<milliseconds>(*deadline - Time::clock::now()) : milliseconds();
    const int ready = poll(&socket, 1, deadline ? std::max(static_cast<int>(left.count()), 0) : -1);
    if (ready > 0) return;
    if (ready < 0 && errno != EINTR) throw base::system_failure("waiting for a session");
    if (ready == 0) {
      throw std::runtime_error(the_session(session_) +
                               " does not answer. Its process is named shell-session" +
                               (pid_.empty() ? "" : " (PID " + pid_ + ")") +
                               ". If that is stopped, continue it. Killing it cleans its shells up.");
    }
  }
}

std::string the_session(std::string_view name) {
  return "The session " + base::in_quotes(name);
}

std::string stop_command(std::string_view name) {
  return std::string("`shell-registry stop ") + (name.starts_with('-') ? "-- " : "") +
         base::shell_word(name) + "`";
}

}  // namespace server::session
