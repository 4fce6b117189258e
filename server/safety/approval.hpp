#pragma once

// --confirm: what the person is asked, and what the model is told.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/call.hpp"
#include "server/render/notes.hpp"
#include "server/safety/destructive.hpp"
#include "server/tools/context.hpp"

namespace server {

[[nodiscard]] bool needs_approval(Confirm policy, Hazard hazard);
/// The note for a result, if there is a hazard.
Notes hazard_notes(Hazard hazard);

struct Question {
  /// A line each, such as "Directory: /src". They may hold any bytes.
  std::vector<std::string> facts;
  /// Such as "Run this command?".
  std::string_view ask;
  /// Shown whole, last, and with every line indented, so that it can't pass for one of the facts.
  std::string_view subject;
  Hazard hazard;
};

std::string wording(const Question& question);

/// Runs `proceed` if the person approves in time, and otherwise fails the call.
void after_approval(Context context, const mcp::ToolCall& call, const Question& question,
                    std::function<void()> proceed);

/// Where a request would land. Fails the call if it would land nowhere.
std::optional<shell_registry::Destination> locate(Context context, const mcp::ToolCall& call,
                                                  const std::optional<std::string>& shell,
                                                  const std::optional<std::string>& directory = {});

}  // namespace server
