#pragma once

#include <string>

#include "base/posix/descriptor.hpp"
#include "server/options/options.hpp"
#include "server/session/files.hpp"

namespace server::session {

struct BackgroundSetup {
  const std::string& name;
  /// The options of the server that has started the session.
  const Options& options;
  Claim& claim;
  /// A socket that leads to that server. Once the session can serve, it takes the socket over and sets this
  /// to -1.
  int& first_client;
  /// What is written to stderr comes out here, to be passed on to the clients.
  base::Descriptor log_pipe;
};

/// Holds the session's shells and serves its clients. Returns when the session has ended, and its shells
/// are gone. Throws if it can't start.
void run_background(BackgroundSetup setup);

}  // namespace server::session
