#pragma once

#include <string>

#include "base/posix/descriptor.hpp"
#include "server/options/options.hpp"
#include "server/session/files.hpp"

namespace server::session {

struct BackgroundSetup {
  const std::string& name;
  /// Those of the server that has started it.
  const Options& options;
  Claim& claim;
  /// A socket that leads to that server. It is taken, and this set to -1, once the session can serve.
  int& first_client;
  /// What is written to stderr comes out here, to be passed on to the clients.
  base::Descriptor log_pipe;
};

/// Holds the session's shells and serves its clients. Returns when the session has ended, and its shells
/// are gone. Throws if it can't start.
void run_background(BackgroundSetup setup);

}  // namespace server::session
