#include "server/safety/approval.hpp"

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "protocol/core/limits.hpp"

namespace server {
namespace {

std::string refusal_for(mcp::Verdict verdict) {
  if (verdict == mcp::Verdict::declined) {
    return "The user declined, so nothing ran. Don't try another way to the same end; ask what they want.";
  }
  if (verdict == mcp::Verdict::cannot_ask) {
    return "Nothing ran: this needs the user's approval (--confirm), and the client can't ask for it "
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

bool needs_approval(Confirm policy, Hazard hazard) {
  return policy == Confirm::always || (policy == Confirm::destructive && hazard);
}

Notes hazard_notes(Hazard hazard) {
  if (!hazard) return {};
  return {"Warning: this command looks destructive (" + std::string(*hazard) + ")."};
}

std::string wording(const Question& question) {
  std::string text(question.ask);
  if (question.hazard) text.append(" It looks destructive (").append(*question.hazard).append(").");
  for (const auto& fact : question.facts) text += "\n" + base::visible(fact);
  if (!question.subject.empty()) text += '\n';
  for (auto rest = question.subject; !rest.empty();)
    text += "\n    " + base::visible(base::take_until(rest, '\n'));
  return text;
}

void after_approval(Context context, const mcp::ToolCall& call, const Question& question,
                    std::function<void()> proceed) {
  call.confirm(wording(question), context.registry.config().max_wait,
               [call, proceed = std::move(proceed)](mcp::Verdict verdict) {
                 if (verdict == mcp::Verdict::approved) return proceed();
                 call.fail(refusal_for(verdict));
               });
}

std::optional<shell_registry::Destination> locate(Context context, const mcp::ToolCall& call,
                                                  const std::optional<std::string>& shell,
                                                  const std::optional<std::string>& directory) {
  auto outcome = context.registry.destination(shell, directory);
  if (auto* destination = std::get_if<shell_registry::Destination>(&outcome)) return std::move(*destination);
  context.fail(call, std::get<shell_registry::Error>(outcome));
  return std::nullopt;
}

}  // namespace server
