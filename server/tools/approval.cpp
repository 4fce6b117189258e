#include "server/tools/approval.hpp"

#include <utility>

#include "base/strings.hpp"
#include "protocol/core/limits.hpp"
#include "server/safety/rules.hpp"

namespace server {
namespace {

std::string refusal_for(mcp::Verdict verdict) {
  if (verdict == mcp::Verdict::declined) {
    return "The user declined, so nothing ran. Don't try another way to the same end; ask what they want.";
  }
  if (verdict == mcp::Verdict::dismissed) {
    return "Nothing ran: the request for approval was dismissed without an answer, by the user or by a "
           "client that runs unattended. Ask the user before you try again.";
  }
  if (verdict == mcp::Verdict::cannot_ask) {
    return "Nothing ran: this needs the user's approval, and the client can't ask for it "
           "(elicitation). Ask the user to do it themselves.";
  }
  if (verdict == mcp::Verdict::too_long) {
    return "Nothing ran: this needs the user's approval, and is too long to show (over " +
           std::to_string(mcp::limits::question_bytes >> 20) + " MiB). Send it in parts.";
  }
  return "Nothing ran: the user's approval did not come in time, or was used already. Call again to ask "
         "anew.";
}

}  // namespace

bool needs_approval(Confirm policy, const Hazard& hazard) {
  return policy == Confirm::always || (policy == Confirm::destructive && hazard);
}

Notes hazard_notes(const Hazard& hazard) {
  if (!hazard) return {};
  return {"Warning: this command looks destructive (" + std::string(hazard->kind) + ")."};
}

bool refuse_if_denied(const Context& context, const mcp::ToolCall& call, std::string_view script) {
  const auto refusal = context.rules.refusal(script);
  if (refusal) call.fail(*refusal);
  return refusal.has_value();
}

void after_approval(const Context& context, const mcp::ToolCall& call, Question question,
                    std::function<void()> proceed) {
  context.redaction.apply(question);
  call.confirm(wording(question), context.registry.config().max_wait,
               [call, proceed = std::move(proceed)](mcp::Verdict verdict) {
                 if (verdict == mcp::Verdict::approved) return proceed();
                 call.fail(refusal_for(verdict));
               });
}

std::string running_command(const shell_registry::Destination& destination) {
  constexpr std::size_t max_bytes = 1000;
  return base::clip(destination.command.value_or("nothing that runs now"), max_bytes);
}

std::optional<shell_registry::Destination> locate(const Context& context, const mcp::ToolCall& call,
                                                  const std::optional<std::string>& shell,
                                                  const std::optional<std::string>& directory) {
  auto outcome = context.registry.destination(shell, directory);
  if (auto* destination = std::get_if<shell_registry::Destination>(&outcome)) return std::move(*destination);
  context.fail(call, std::get<shell_registry::Error>(outcome));
  return std::nullopt;
}

}  // namespace server
