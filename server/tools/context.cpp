#include "server/tools/context.hpp"

#include <utility>

#include "server/dialog/dialogs.hpp"
#include "server/render/advice.hpp"
#include "server/render/errors.hpp"
#include "server/render/sandbox_notes.hpp"

namespace server {
namespace {

void add_news(const Context& context, const mcp::ToolCall& call, Reply& reply) {
  if (auto note = context.membership != nullptr ? context.membership->before_reply() : std::nullopt)
    reply.add_notes({std::move(*note)});
  reply.add_notes(notes_for(context.registry.take_announcements()));
  context.redaction.apply(reply);
  context.keep_unread_if_lost(call);
}

}  // namespace

void Context::reply(const mcp::ToolCall& call, Reply reply) const {
  add_news(*this, call, reply);
  renderer.send(call, std::move(reply));
}

void Context::fail(const mcp::ToolCall& call, const shell_registry::Error& error) const {
  const bool may_be_sandbox = sandbox && std::holds_alternative<shell_registry::error::NotStarted>(error);
  std::string why = explain(error);
  if (const auto* busy = std::get_if<shell_registry::error::Busy>(&error);
      busy != nullptr && busy->shell.secret)
    why += ' ' + password_advice(busy->shell.id, dialogs.available());
  fail(call, why + (may_be_sandbox ? " Nothing ran. " + way_out_of_client_sandbox() : ""));
}

void Context::fail(const mcp::ToolCall& call, std::string why) const {
  Reply refusal{.text = std::move(why)};
  add_news(*this, call, refusal);
  call.fail(refusal.text_with_notes());
}

void Context::keep_unread_if_lost(const mcp::Call& call) const {
  if (const auto delivery = registry.take_delivery())
    call.if_answer_is_lost([&shells = registry, delivery] { shells.redeliver(*delivery); });
}

}  // namespace server
