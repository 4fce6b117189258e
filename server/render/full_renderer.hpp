#pragma once

#include <string>

#include "server/render/renderer.hpp"

namespace server {

/// The default form. Every result stands alone, and goes out both as text and as structured content.
class FullRenderer final : public Renderer {
 public:
  [[nodiscard]] bool sends_fields() const override { return true; }
  [[nodiscard]] Reply command(shell_registry::CommandResult result, const Remarks& remarks) override;
  [[nodiscard]] Reply created(const shell_registry::ShellInfo& shell) override;
  void send(const mcp::ToolCall& call, Reply reply) const override;
};

/// The schema of the fields that `FullRenderer::command` fills.
std::string command_schema();

}  // namespace server
