#include "server/tools/host_questions.hpp"

#include <chrono>
#include <string>
#include <utility>

namespace server {
namespace {

/// The program's connection gives up sooner than this, but a late approval still holds for its next try.
constexpr std::chrono::minutes host_question_timeout{10};

}  // namespace

std::function<void(shell_registry::HostQuestion)> host_asker(const Context& context,
                                                             const mcp::ToolCall& call) {
  if (!context.registry.config().sandbox || !call.can_ask()) return {};
  return [context, call](shell_registry::HostQuestion question) {
    std::string text =
        "A command in the sandbox wants to connect to " + question.host +
        ", which --allow-host does not list. It could send that host anything that it can read. "
        "Allow this host until the server ends?";
    context.redaction.apply(text);
    call.ask_midway(text, host_question_timeout, [answer = std::move(question.answer)](mcp::Verdict verdict) {
      answer(verdict == mcp::Verdict::approved);
    });
  };
}

}  // namespace server
