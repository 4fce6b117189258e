#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/render/advice.hpp"
#include "server/render/errors.hpp"
#include "server/render/notes.hpp"
#include "server/tools/service.hpp"

namespace server {
namespace {

void reply_with_output(const Context& context, const mcp::ResourceCall& call,
                       shell_registry::Outcome<shell_registry::CommandResult> outcome) {
  context.keep_unread_if_lost(call);
  auto* result = std::get_if<shell_registry::CommandResult>(&outcome);
  std::vector<std::string> parts;
  parts.push_back(result ? std::move(result->output.text)
                         : explain(std::get<shell_registry::Error>(outcome)));
  context.redaction.apply(parts.front());
  if (!result) return call.not_found(parts.front());
  if (result->output.loss) parts.push_back(loss_note(*result->output.loss));
  if (auto paging = paging_advice(*result)) parts.push_back(std::move(*paging));
  if (auto note = context.redaction.take_introduction()) parts.push_back(std::move(*note));
  call.reply(std::move(parts));
}

}  // namespace

mcp::ResourceTemplate output_resource(const Context& context) {
  return {
      .uri = "shell://{shellId}/commands/{commandId}/output",
      .name = "command-output",
      .description = "What a command has printed so far, as clean text. If it is cut, a second part says so.",
      .read = [context](const std::vector<std::string>& values, const mcp::ResourceCall& call) {
        const int command_id = base::parse_number<int>(values[1]).value_or(0);
        if (command_id < 1) return call.not_found("commandId counts from 1.");
        context.registry.read(
            {.shell = values[0], .command_id = command_id, .from_line = 1, .max_chars = limits::output_chars},
            {.reply = std::bind_front(reply_with_output, context, call),
             .cancel = call.cancellation(),
             .arrived = call.arrived()});
      }};
}

}  // namespace server
