#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/setup/clients.hpp"

namespace server::setup {

struct Fault {
  /// A phrase that follows the client's name.
  std::string what;
  /// A whole sentence that says what to do.
  std::string remedy;
  /// The client can't start the server.
  bool is_fatal = false;
};

/// What is wrong with our entry in a client. Nothing if `setup` has left none there.
std::optional<std::vector<Fault>> diagnose(const KnownClient& client);

}  // namespace server::setup
