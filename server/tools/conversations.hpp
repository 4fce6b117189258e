#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/tools/context.hpp"

namespace server {

/// The conversations of one client, as it names them in `threadId`. Each has its own current shell, so that a
/// subagent does not change its parent's directory. Each also has its own renderer, so that a brief result
/// does not leave out a hint that only another conversation has had.
class Conversations {
 public:
  using MakeRenderer = std::function<std::unique_ptr<Renderer>()>;

  explicit Conversations(MakeRenderer make_renderer) : make_renderer_(std::move(make_renderer)) {}

  /// The client's context, with the registry, renderer and sandbox of the call's conversation. Throws
  /// mcp::BadArgument.
  Context context_of(const mcp::Call& call, const Context& client);
  /// As `Registry::hold_results`, for all but the first conversation.
  void hold_results(bool held);

 private:
  struct Conversation {
    /// Both are null for the first conversation, which uses the client's own.
    std::unique_ptr<shell_registry::Registry> registry;
    std::unique_ptr<Renderer> renderer;
    /// The latest policy that this conversation's calls have carried. It also holds for a call that carries
    /// none.
    std::shared_ptr<const shell_registry::ClientSandbox> sandbox;
  };

  Conversation& conversation_of(const mcp::Call& call, const Context& client);

  MakeRenderer make_renderer_;
  std::map<std::string, Conversation> by_name_;
  /// The latest policy that any call has carried. A new conversation starts with it.
  std::shared_ptr<const shell_registry::ClientSandbox> latest_sandbox_;
};

/// For `mcp::bind_tool`: calls `run` with the call's own context, the arguments and the call.
template <class Run>
auto in_conversation(const Context& client, Run run) {
  return [client, run](auto&& arguments, const mcp::ToolCall& call) {
    run(client.conversations.context_of(call, client), std::forward<decltype(arguments)>(arguments), call);
  };
}

}  // namespace server
