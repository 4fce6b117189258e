#pragma once

#include "server/options/options.hpp"

namespace server {

/// Serves MCP on stdio until the input is answered, the output is closed, or a signal says to stop.
/// Throws if it can't start.
void serve(Options options);

/// Keeps a failed write from ending this process, so that it can be handled where it happens.
void survive_failed_writes();

}  // namespace server
