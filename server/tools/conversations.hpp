#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/tools/context.hpp"

namespace server {

/// The conversations of one client, as it names them in `threadId`. Each has its own current shell, so that a
/// subagent does not change its parent's directory, and is told what only the others have been told so far.
class Conversations {
 public:
  using MakeRenderer = std::function<std::unique_ptr<Renderer>()>;

  explicit Conversations(MakeRenderer make_renderer) : make_renderer_(std::move(make_renderer)) {}

  /// Makes the client's context that of the call's conversation and sandbox. Throws mcp::BadArgument.
  Context context_of(const mcp::Call& call, const Context& client);
  /// As `Registry::hold_results`, for all but the first conversation.
  void hold_results(bool held);

 private:
  struct Conversation {
    /// Both are null for the first conversation, which has the client's.
    std::unique_ptr<shell_registry::Registry> registry;
    std::unique_ptr<Renderer> renderer;
    /// The latest that it has carried. It holds for a call that carries none.
    std::shared_ptr<const shell_registry::ClientSandbox> sandbox;
  };

  Conversation& conversation_of(const mcp::Call& call, const Context& client);

  MakeRenderer make_renderer_;
  std::map<std::string, Conversation> by_name_;
  /// The latest that any call has carried, which a new conversation starts with.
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
