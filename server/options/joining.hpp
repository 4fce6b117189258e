#pragma once

#include <string>

#include "server/options/options.hpp"

namespace server {

/// What becomes of the settings of a server that joins a session. The texts are as they would be typed.
struct Joining {
  Joining(const Options& session, const Settings& server);

  /// Its own where they are a client's, and else the session's.
  Options options;
  /// Those that must match, and that only one side has.
  std::string only_session;
  std::string only_server;
  /// The shared ones that it has asked for in vain.
  std::string overruled;
};

}  // namespace server
