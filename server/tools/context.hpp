#pragma once

#include "protocol/call.hpp"
#include "server/options.hpp"
#include "server/render/renderer.hpp"
#include "server/workspace/workspace.hpp"
#include "shell_registry/registry.hpp"

namespace server {

/// What the tools work with.
struct Context {
  shell_registry::Registry& registry;
  Workspace& workspace;
  Renderer& renderer;
  Confirm confirm;

  /// These two answer a call, and add a note on each command that has ended or asked unseen.
  void reply(const mcp::ToolCall& call, Reply reply) const;
  void fail(const mcp::ToolCall& call, const shell_registry::Error& error) const;
};

}  // namespace server
