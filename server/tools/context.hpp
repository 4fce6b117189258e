#pragma once

#include <memory>
#include <string>

#include "protocol/call.hpp"
#include "server/options/options.hpp"
#include "server/render/renderer.hpp"
#include "server/tools/membership.hpp"
#include "server/tools/redaction.hpp"
#include "server/workspace/workspace.hpp"
#include "shell_registry/registry.hpp"

namespace server {

class Conversations;
class Dialogs;
class Rules;

/// What the tools work with.
struct Context {
  shell_registry::Registry& registry;
  Workspace& workspace;
  Renderer& renderer;
  Confirm confirm;
  const Rules& rules;
  Redaction& redaction;
  Conversations& conversations;
  Dialogs& dialogs;
  /// Null outside a session.
  Membership* membership = nullptr;
  /// Null unless the client wants this call in a sandbox of its own.
  std::shared_ptr<const shell_registry::ClientSandbox> sandbox;

  /// These three answer a call. They redact the answer, and add a note on each command that has ended or
  /// begun to wait for input without the client having been told.
  void reply(const mcp::ToolCall& call, Reply reply) const;
  void fail(const mcp::ToolCall& call, const shell_registry::Error& error) const;
  void fail(const mcp::ToolCall& call, std::string why) const;
  /// Call this just before answering. If the client never gets the answer, the output and the announcements
  /// in it become unread again.
  void keep_unread_if_lost(const mcp::Call& call) const;
};

}  // namespace server
