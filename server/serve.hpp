#pragma once

#include "server/options.hpp"

namespace server {

/// Serves MCP on stdio until the input is answered, the output is closed, or a signal says to stop.
/// Throws if it can't start.
void serve(const Options& options);

}  // namespace server
