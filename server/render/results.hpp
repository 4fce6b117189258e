#pragma once

// Results go out twice, as text for a reader and as structured content. Clients show a model one or the
// other, so each is complete alone.

#include <string>
#include <vector>

#include "protocol/call.hpp"
#include "server/render/notes.hpp"
#include "shell_registry/results.hpp"

namespace server {

const char* name_of(shell_registry::CommandStatus status);
const char* name_of(shell_registry::ShellStatus status);

/// What the tool knows about a command and the registry does not.
struct Remarks {
  bool started_in_background = false;
  Notes notes;
};

std::string command_schema();
void reply_with_command(const mcp::ToolCall& call, shell_registry::CommandResult result,
                        const Remarks& remarks);

std::string shell_schema();
void reply_with_shell(const mcp::ToolCall& call, const shell_registry::ShellInfo& shell);

/// Each shell on a line of its own after a heading, or " none".
std::string shell_lines(const std::vector<shell_registry::ShellInfo>& shells);
/// The schema's `properties` for what `add_shells` adds.
std::string shells_properties();
/// Adds `shells` and `maxShells` to both forms of a result.
void add_shells(const std::vector<shell_registry::ShellInfo>& shells, int max_shells, std::string& text,
                mcp::Json& structured);

}  // namespace server
