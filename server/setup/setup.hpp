#pragma once

#include "server/options/options.hpp"

namespace server::setup {

/// `shell-registry setup`. A client that fails does not stop the others. Returns the exit status.
int set_up_clients(const Setup& request);

}  // namespace server::setup
