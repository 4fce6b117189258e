#include "server/tools/ask_user.hpp"

#include <utility>

#include <spdlog/fmt/fmt.h>

#include "base/this_system.hpp"
#include "server/dialog/dialogs.hpp"
#include "server/render/advice.hpp"
#include "server/tools/tool_support.hpp"

namespace server {
namespace {

using shell_registry::Prompt;
using shell_registry::ReadRequest;

std::string way_without_dialog(const std::string& shell_id) {
  return " The user can type the answer after running: " + attach_command(shell_id);
}

void report(const Context& context, ReadRequest effect, const mcp::ToolCall& call,
            const Dialogs::Ending& ending) {
  using enum Dialogs::Ending::Kind;
  switch (ending.kind) {
    case typed: {
      auto forwarded = forward_command(context, call);
      allow_task(context, call, forwarded, effect.timeout, context.registry.config().max_wait);
      return context.registry.read(std::move(effect), std::move(forwarded));
    }
    case still_open:
      return context.registry.read(
          {.shell = effect.shell, .command_id = effect.command_id},
          forward_command(context, call,
                          {.notes = {"The user has not answered yet, and the dialog stays open. Wait for the "
                                     "command with read_shell_output and timeoutSeconds."}}));
    case closed:
      return context.fail(call,
                          "The user closed the dialog, so nothing was typed. The command still waits. Find "
                          "out what the user wants before you ask again.");
    case moved_on:
      return context.fail(call,
                          "The prompt changed while the user was asked, so nothing was typed. See where the "
                          "command stands with read_shell_output.");
    case expired:
      return context.fail(call, fmt::format("The user gave no answer in {} minutes, so nothing was typed.",
                                            Dialogs::max_time.count()));
    case failed:
      return context.fail(call, "The dialog failed, so nothing was typed: " + ending.cause + "." +
                                    way_without_dialog(effect.shell));
  }
}

}  // namespace

void ask_user(const Context& context, const shell_registry::InputRequest& request,
              const mcp::ToolCall& call) {
  if (base::on_windows)
    return context.fail(call, std::string("askUser is not available, so the user was not asked. ") +
                                  password_advice_on_windows);
  auto found = context.registry.take_up_prompt(request.shell);
  if (const auto* error = std::get_if<shell_registry::Error>(&found)) return context.fail(call, *error);
  auto& prompt = std::get<Prompt>(found);
  if (!context.dialogs.available()) {
    return context.fail(call,
                        "There is no dialog here, so the user was not asked: the server has no --askpass, no "
                        "$SSH_ASKPASS, and no pinentry with a display." +
                            way_without_dialog(prompt.shell_id));
  }
  const shell_registry::Config& config = context.registry.config();
  const ReadRequest effect{.shell = prompt.shell_id,
                           .command_id = prompt.command_id,
                           .wait_for = request.wait_for,
                           .timeout = request.timeout.value_or(config.interactive_timeout)};
  context.dialogs.ask(std::move(prompt), {.cancel = call.cancellation(),
                                          .until = call.arrived() + config.max_wait,
                                          .then = std::bind_front(report, context, effect, call)});
}

}  // namespace server
