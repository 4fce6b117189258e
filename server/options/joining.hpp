#pragma once

#include <string>

#include "server/options/options.hpp"

namespace server {

/// What becomes of the settings of a server that joins a session. The texts are as they would be typed.
struct Joining {
  Joining(const Options& session, const Settings& server);

  /// The server's own values for the options that each client chooses, and the session's for the rest.
  Options options;
  /// The guards that only one side has. If there are any, the server may not join.
  std::string only_session;
  std::string only_server;
  /// The shared options for which the server asked for another value than the session has.
  std::string overruled;
};

}  // namespace server
