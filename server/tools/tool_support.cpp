#include "server/tools/tool_support.hpp"

#include <algorithm>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "protocol/core/limits.hpp"
#include "server/dialog/dialogs.hpp"
#include "server/limits.hpp"
#include "server/render/sandbox_notes.hpp"
#include "server/tools/host_questions.hpp"

shell_registry::Pattern mcp::Codec<shell_registry::Pattern>::decode(const Value& value) {
  auto compiled = shell_registry::Pattern::compile(std::get<std::string>(value));
  if (const auto* problem = std::get_if<std::string>(&compiled)) {
    throw BadArgument("is not a valid RE2 pattern: " + base::visible(base::clip(*problem)) +
                      ". Put a backslash before punctuation that is meant literally.");
  }
  return std::get<shell_registry::Pattern>(std::move(compiled));
}

namespace server {

mcp::Parameter shell_id_parameter() {
  return {.name = "shellId", .required = true};
}

mcp::Parameter max_chars_parameter(std::size_t usual) {
  return {.name = "maxOutputChars", .description = "Default " + std::to_string(usual) + ".", .minimum = 1};
}

void limit_output(std::optional<std::size_t>& max_chars) {
  if (max_chars > limits::output_chars) max_chars = limits::output_chars;
}

std::string ignored_note(std::string_view name, std::string_view reason) {
  return std::string(name).append(" was ignored: ").append(reason).append(".");
}

CommandCall forward_command(const Context& context, const mcp::ToolCall& call, Remarks remarks) {
  remarks.has_dialog = context.dialogs.available();
  auto forwarded = forward<shell_registry::CommandResult>(
      context, call, [context, remarks = std::move(remarks)](auto result) {
        const Notes causes = sandbox_notes(result, context.registry.config().sandbox);
        Reply reply = context.renderer.command(std::move(result), remarks);
        reply.add_notes(causes);
        return reply;
      });
  forwarded.ask = host_asker(context, call);
  return forwarded;
}

void allow_task(const Context& context, const mcp::ToolCall& call, CommandCall& forwarded,
                std::optional<mcp::Duration> timeout, mcp::Duration after) {
  const auto max_wait = context.registry.config().max_wait;
  if (timeout <= max_wait || !call.accepts_task()) return;
  // The timeout counts from the command's start. Before that the call may have to wait for its turn, and
  // after it for the command to stop.
  forwarded.max_wait =
      std::min<mcp::Duration>(*timeout + max_wait + limits::task_margin, mcp::limits::task_lifetime);
  call.continue_as_task(after);
}

}  // namespace server
