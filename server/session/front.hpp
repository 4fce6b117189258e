#pragma once

#include <optional>

#include "base/posix/descriptor.hpp"
#include "server/options/options.hpp"
#include "server/session/greeting.hpp"
#include "server/session/session_caller.hpp"

namespace server::session {

/// The process that a client starts with --session. It hands its stdin and stdout to the session's
/// background process, which serves the client for as long as this one lives.
class Front {
 public:
  /// Joins the session, which it starts if need be. Throws std::runtime_error.
  explicit Front(const Options& options);

  /// Returns when the client has finished or the session has been stopped. If the background process dies,
  /// starts another as soon as the client needs one. Throws std::runtime_error.
  void run();

 private:
  void join();
  /// False if the background process hung up, as one that is ending does.
  bool greet(base::Descriptor socket, ipc::Caller::Time deadline);
  /// False if the background process hung up without a goodbye.
  bool await_goodbye();

  const Options& options_;
  Greeting greeting_;
  base::Descriptor journal_file_;
  std::optional<SessionCaller> caller_;
};

}  // namespace server::session
