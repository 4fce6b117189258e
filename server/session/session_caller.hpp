#pragma once

// A server that joins a session, or `stop`, as the caller of its background process. The challenge and
// `Kind::stop` never change, so that any version can stop any other.

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/ipc/caller.hpp"

namespace server::session {

using ipc::Kind;
using ipc::Message;

/// The version of the greeting and of the journal's layout. Builds that have the same one can share a
/// session.
inline constexpr std::string_view session_version = "3";
/// Room for the largest environment that Linux gives a program by default, twice.
inline constexpr std::size_t max_session_message_bytes = std::size_t{4} << 20;
/// How long joining may take, which includes waiting for a session that is ending to be gone.
inline constexpr std::chrono::seconds join_timeout{8};

/// Each function gives nothing or false if the background process has hung up. It throws std::runtime_error
/// if that refuses, or is silent until the deadline.
class SessionCaller {
 public:
  using Time = ipc::Caller::Time;

  SessionCaller(base::Descriptor socket, std::string session)
      : caller_(std::move(socket), max_session_message_bytes), session_(std::move(session)) {}

  /// Sends the first request. A session of another version is sent only `Kind::stop`, and anything else
  /// throws.
  bool ask(const Message& request, Time deadline, std::span<const int> descriptors = {});
  std::optional<Message> next(Time deadline);

 private:
  ipc::Caller caller_;
  std::string session_;
  /// Empty until the challenge has come.
  std::string pid_;
};

/// "The session "NAME"", to begin a sentence.
std::string the_session(std::string_view name);
/// "end the session and its shells with `shell-registry stop NAME`."
std::string how_to_stop(std::string_view name);

}  // namespace server::session
