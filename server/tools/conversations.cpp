#include "server/tools/conversations.hpp"

#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

#include "protocol/arguments.hpp"
#include "server/limits.hpp"
#include "server/tools/codex_sandbox.hpp"

namespace server {

using shell_registry::Registry;

Conversations::Conversation& Conversations::conversation_of(const mcp::Call& call, const Context& client) {
  const mcp::Json& thread = call.meta("threadId");
  const std::string name = mcp::is_blank(thread) ? "" : mcp::serialize(thread);
  if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
  if (name.size() > limits::conversation_name_bytes)
    throw mcp::BadArgument(fmt::format("_meta.threadId is over {} bytes.", limits::conversation_name_bytes));
  if (by_name_.size() == limits::conversations)
    throw mcp::BadArgument(
        fmt::format("This connection has had {} conversations. Restart the client.", limits::conversations));

  Conversation added{.sandbox = latest_sandbox_};
  if (!by_name_.empty()) {
    added.registry = std::make_unique<Registry>(client.registry, Registry::Branch());
    added.renderer = make_renderer_();
  }
  return by_name_[name] = std::move(added);
}

Context Conversations::context_of(const mcp::Call& call, const Context& client) {
  Conversation& own = conversation_of(call, client);
  if (const auto policy = codex_policy_of(call)) {
    latest_sandbox_ = own.sandbox = policy->sandbox;
    if (policy->folder) client.workspace.fall_back_on(*policy->folder);
  }
  // This can't fail, since the client's registry has accepted the same folders.
  if (own.registry) static_cast<void>(own.registry->set_workspace(client.workspace.folders()));
  return {.registry = own.registry ? *own.registry : client.registry,
          .workspace = client.workspace,
          .renderer = own.renderer ? *own.renderer : client.renderer,
          .confirm = client.confirm,
          .rules = client.rules,
          .redaction = client.redaction,
          .conversations = *this,
          .dialogs = client.dialogs,
          .membership = client.membership,
          .sandbox = own.sandbox};
}

void Conversations::hold_results(bool held) {
  for (const auto& [name, conversation] : by_name_) {
    if (conversation.registry) conversation.registry->hold_results(held);
  }
}

}  // namespace server
