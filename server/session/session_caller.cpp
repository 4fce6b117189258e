#include "server/session/session_caller.hpp"

#include <stdexcept>

#include <spdlog/fmt/fmt.h>

#include "base/quoting.hpp"

namespace server::session {

bool SessionCaller::ask(const Message& request, Time deadline, std::span<const int> descriptors) {
  const auto challenge = next(deadline);
  if (!challenge) return false;
  if (challenge->kind != Kind::challenge)
    throw std::runtime_error(the_session(session_) + " has a socket that is some other program's.");
  pid_ = challenge->field(2);
  if (challenge->field(0) != session_version && request.kind != Kind::stop) {
    throw std::runtime_error(
        fmt::format("{} belongs to another version of shell-registry ({}, PID {}), which this one can't "
                    "join. Use that version, choose another name, or {}",
                    the_session(session_), challenge->field(3), pid_, how_to_stop(session_)));
  }
  caller_.ask(*challenge, "--session and stop", request, deadline, descriptors);
  return next(deadline).has_value();
}

std::optional<Message> SessionCaller::next(Time deadline) {
  auto message = caller_.next(deadline);
  if (message && message->kind == Kind::refusal) throw std::runtime_error(std::string(message->field(0)));
  if (message || caller_.wire().ended()) return message;
  throw std::runtime_error(
      fmt::format("{} does not answer. Its process is named shell-session{}. If that is stopped, continue "
                  "it. Killing it cleans its shells up.",
                  the_session(session_), pid_.empty() ? "" : " (PID " + pid_ + ")"));
}

std::string the_session(std::string_view name) {
  return "The session " + base::in_quotes(name);
}

std::string how_to_stop(std::string_view name) {
  return fmt::format("end the session and its shells with `shell-registry stop {}{}`.",
                     name.starts_with('-') ? "-- " : "", base::shell_word(name));
}

}  // namespace server::session
