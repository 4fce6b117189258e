#pragma once

// What the tools share: common parameters, and the bridge from an MCP call to a registry call.

#include <optional>
#include <string>
#include <utility>

#include "protocol/service.hpp"
#include "server/render/renderer.hpp"
#include "server/tools/context.hpp"
#include "server/tools/conversations.hpp"
#include "shell_registry/call.hpp"
#include "shell_registry/requests.hpp"

template <>
struct mcp::Codec<shell_registry::Pattern> {
  static constexpr Type type = Type::string;
  static shell_registry::Pattern decode(const Value& value);
};

namespace server {

struct NoArguments {};
struct ShellArgument {
  std::string shell;
};

mcp::Parameter shell_id_parameter();
mcp::Parameter max_chars_parameter(std::size_t usual);
/// Lowers `max_chars` to what fits in a reply, so that asking for more is no error.
void limit_output(std::optional<std::size_t>& max_chars);
/// The note on an argument that has no effect. Without it, the model would count on the argument.
std::string ignored_note(std::string_view name, std::string_view reason);

/// A registry call that is cancelled with `call`, reports progress to it, and answers it. `render` makes a
/// Reply of a T.
template <class T, class Render>
shell_registry::Call<T> forward(const Context& context, const mcp::ToolCall& call, Render render) {
  shell_registry::Call<T> forwarded{
      .cancel = call.cancellation(), .arrived = call.arrived(), .sandbox = context.sandbox};
  forwarded.reply = [context, call, render = std::move(render)](shell_registry::Outcome<T> outcome) {
    if (T* result = std::get_if<T>(&outcome)) return context.reply(call, render(std::move(*result)));
    context.fail(call, std::get<shell_registry::Error>(outcome));
  };
  if (!call.wants_progress()) return forwarded;
  forwarded.progress = [context, call](std::string line) {
    context.redaction.apply(line);
    call.progress(line);
  };
  return forwarded;
}

using CommandCall = shell_registry::Call<shell_registry::CommandResult>;
CommandCall forward_command(const Context& context, const mcp::ToolCall& call, Remarks remarks = {});

/// If `timeout` is longer than a call may block and the client takes tasks, the call does not end early. It
/// becomes a task once it has lasted for `after`.
void allow_task(const Context& context, const mcp::ToolCall& call, CommandCall& forwarded,
                std::optional<mcp::Duration> timeout, mcp::Duration after);

}  // namespace server
