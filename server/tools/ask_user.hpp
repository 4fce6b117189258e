#pragma once

#include "server/tools/context.hpp"

namespace server {

/// Has the person answer the prompt in `request.shell` in a dialog, and then waits as after any input.
void ask_user(const Context& context, const shell_registry::InputRequest& request, const mcp::ToolCall& call);

}  // namespace server
