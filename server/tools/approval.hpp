#pragma once

// --confirm and the rules: whether the person is asked, and what the model is told.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/call.hpp"
#include "server/render/notes.hpp"
#include "server/safety/destructive.hpp"
#include "server/safety/question.hpp"
#include "server/tools/context.hpp"

namespace server {

[[nodiscard]] bool needs_approval(Confirm policy, const Hazard& hazard);
/// The warning that a result gets if its command looks destructive.
Notes hazard_notes(const Hazard& hazard);

/// Fails the call if a --deny rule forbids the script, and says whether it did.
[[nodiscard]] bool refuse_if_denied(const Context& context, const mcp::ToolCall& call,
                                    std::string_view script);

/// Runs `proceed` if the person approves in time, and otherwise fails the call.
void after_approval(const Context& context, const mcp::ToolCall& call, Question question,
                    std::function<void()> proceed);

/// The command that runs there, as a question to the person shows it.
std::string running_command(const shell_registry::Destination& destination);

/// Finds where a request would run, so that the person can be told. Fails the call if there is no such shell
/// or directory.
std::optional<shell_registry::Destination> locate(const Context& context, const mcp::ToolCall& call,
                                                  const std::optional<std::string>& shell,
                                                  const std::optional<std::string>& directory = {});

}  // namespace server
