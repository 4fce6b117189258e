#pragma once

#include <functional>

#include "protocol/call.hpp"
#include "server/tools/context.hpp"
#include "shell_registry/call.hpp"

namespace server {

/// Makes the `Call::ask` that asks the person whether a sandboxed command may connect to a host. Empty
/// without a sandbox, or if the client can't ask.
std::function<void(shell_registry::HostQuestion)> host_asker(const Context& context,
                                                             const mcp::ToolCall& call);

}  // namespace server
