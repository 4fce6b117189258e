#pragma once

#include <memory>

#include "server/log.hpp"

namespace server {

/// Records each shell in a file of its own, in a folder that it makes if need be. Throws std::system_error if
/// no file can be made there. Once the server runs, a failure is logged and stops no shell.
std::unique_ptr<shell_registry::Observer> make_recorder(const Options& options, Log& log);

}  // namespace server
