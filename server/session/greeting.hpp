#pragma once

#include <string>

#include "base/environment.hpp"
#include "server/ipc/wire.hpp"
#include "server/options/options.hpp"

namespace server::session {

/// What a server tells the session that it joins.
struct Greeting {
  static Greeting of_this_process(const std::string& session, const Options& options);
  static Greeting decode(const ipc::Message& message);
  [[nodiscard]] ipc::Message encode() const;

  std::string session;
  std::string directory;
  /// The server was in this session before, until the background process died.
  bool rejoining = false;
  Settings settings;
  base::Environment environment;
};

}  // namespace server::session
