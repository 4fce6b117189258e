#pragma once

#include "protocol/service.hpp"
#include "server/log.hpp"
#include "server/tools/context.hpp"

namespace server {

/// All that the server offers a client.
mcp::Service make_service(Context context, Log& log);

// One file each, in tools/.
mcp::Tool execute_shell_command(Context context);
mcp::Tool send_input_to_shell(Context context);
mcp::Tool read_shell_output(Context context);
mcp::Tool interrupt_shell(Context context);
mcp::Tool create_shell(Context context);
mcp::Tool close_shell(Context context);
mcp::Tool list_active_shells(Context context);
mcp::Tool get_workspace_context(Context context);
mcp::Tool read_file(Context context);
mcp::Tool write_file(Context context);
mcp::Tool edit_file(Context context);
mcp::Tool copy_file(Context context);

mcp::ResourceTemplate output_resource(Context context);

}  // namespace server
