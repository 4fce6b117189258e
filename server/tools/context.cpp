#include "server/tools/context.hpp"

#include "server/render/errors.hpp"

namespace server {

void Context::reply(const mcp::ToolCall& call, Reply reply) const {
  reply.add_notes(notes_for(registry.take_announcements()));
  renderer.send(call, std::move(reply));
}

void Context::fail(const mcp::ToolCall& call, const shell_registry::Error& error) const {
  Reply refusal{.text = explain(error)};
  refusal.add_notes(notes_for(registry.take_announcements()));
  call.fail(std::move(refusal.text));
}

}  // namespace server
