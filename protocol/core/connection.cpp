#include "protocol/core/connection.hpp"

#include <cstdint>
#include <limits>

#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "protocol/core/limits.hpp"

namespace mcp {
namespace {

/// Each process that takes over a conversation numbers its requests in a range of its own. Otherwise the
/// client's yes to a dead process's question could pass for the answer to a new one.
constexpr std::uint64_t request_ids_a_process = 1'000'000'000'000;

bool is_response(const Json& message) {
  return !message.contains("method") && (message.contains("result") || message.contains("error"));
}

/// The id to answer under. A response's id is one of the server's own, so it is never echoed.
std::optional<std::string> reply_id(const Json& message) {
  return is_response(message) ? std::nullopt : as_id(member(message, "id"));
}

void check_envelope(const Json& message) {
  const auto require = [](bool met, const char* rule) {
    if (!met) throw Fault(Code::invalid_request, std::string("Invalid request: ") + rule);
  };
  require(message.is_object(), "a message must be a JSON object");
  require(member(message, "jsonrpc") == "2.0", "jsonrpc must be \"2.0\"");
  require(member(message, "method").is_string(), "method must be a string");
  require(!message.contains("id") || as_id(member(message, "id")), "id must be a string or an integer");
}

}  // namespace

Connection::Connection(const Service& service, Link& link)
    : service_(service), link_(link), peer_(link), calls_(link, peer_), roots_(service, peer_, calls_) {}

void Connection::keep_journal(Journal& journal, const std::string& why) {
  peer_.skip_ids(journal.count_takeover() * request_ids_a_process);
  for (const auto& open : journal.take_open_requests()) fail_open_request(open, why);
  if (const std::string handshake = journal.handshake(); !handshake.empty()) {
    // Replay the handshake without answering it again. Its reply goes into a batch that never completes, so
    // it is never sent.
    Json request = parse_json(handshake);
    on_message(request, 0, std::make_shared<Replies>(link_, std::numeric_limits<std::size_t>::max()));
    if (journal.initialized()) on_notification("notifications/initialized", Json());
  }
  journal_ = &journal;
}

void Connection::write_in_journal(const Json& message, const std::optional<std::string>& id,
                                  Replies& replies) {
  const auto& method = message["method"].get_ref<const std::string&>();
  if (method == "notifications/initialized") journal_->set_initialized();
  if (!id) return;
  auto form = Journal::Form::plain;
  if (method == "tools/call") {
    const bool stateless =
        member(member(message, "params"), "_meta").contains("io.modelcontextprotocol/protocolVersion");
    form = stateless ? Journal::Form::stateless_tool_result : Journal::Form::tool_result;
  }
  replies.hooks.journal_entries.push_back(journal_->open_request(*id, form));
  if (method == "initialize") journal_->set_handshake(serialize(message));
}

void Connection::fail_open_request(const Journal::OpenRequest& open, const std::string& why) {
  Request request{
      .service = service_, .replies = std::make_shared<Replies>(link_, std::nullopt), .id = open.id};
  if (open.form == Journal::Form::plain) return request.refuse(Fault(Code::internal_error, why));
  if (open.form == Journal::Form::stateless_tool_result) request.profile.revision = Revision::v2026_07_28;
  Json result{{"isError", true}};
  result["content"].push_back({{"type", "text"}, {"text", why}});
  request.answer(std::move(result));
}

void Connection::receive(const Frame& frame) {
  Json message;
  try {
    if (frame.refusal) throw Fault(Code::invalid_request, "Invalid request: the message " + *frame.refusal);
    message = parse_json(frame.text);
    if (message.is_array()) check_batch(message);
  } catch (const Fault& fault) {
    if (service_.trace) service_.trace(std::string("refused a line: ") + fault.what());
    return link_.send(error_message(reply_id(Json::parse(frame.outline, nullptr, false)), fault), {});
  }
  if (!message.is_array()) {
    return on_message(message, frame.text.size(), std::make_shared<Replies>(link_, std::nullopt));
  }
  const auto replies = std::make_shared<Replies>(link_, message.size());
  for (Json& part : message) on_message(part, frame.text.size() / message.size(), replies);
}

void Connection::end_input() {
  peer_.on_input_ended();
  roots_.stop_waiting();
  if (service_.on_input_ended) service_.on_input_ended();
}

void Connection::set_backlog(bool behind) {
  // The service hears first, so that the results it has held go out before new calls add to them.
  behind_ = behind;
  if (service_.on_backlog) service_.on_backlog(behind);
  // Those results may have put the client behind again.
  calls_.hold(PendingCalls::Hold::for_backlog, behind_);
}

void Connection::check_batch(const Json& batch) const {
  if (!handshake_ || handshake_->revision != Revision::v2025_03_26) {
    throw Fault(Code::invalid_request, "Invalid request: only revision 2025-03-26 has batches");
  }
  if (batch.empty() || batch.size() > limits::batch_messages) {
    throw Fault(Code::invalid_request, "Invalid request: a batch holds 1 to " +
                                           std::to_string(limits::batch_messages) + " messages");
  }
}

void Connection::on_message(Json& message, std::size_t bytes, const std::shared_ptr<Replies>& replies) {
  if (is_response(message)) {
    peer_.on_response(message);
    return replies->nothing();
  }
  const auto id = reply_id(message);
  try {
    check_envelope(message);
  } catch (const Fault& fault) {
    return replies->error(id, fault);
  }
  const auto& method = message["method"].get_ref<const std::string&>();
  if (service_.trace)
    service_.trace("received " + base::clip(method) + " " + base::clip(id.value_or("(no id)")));
  if (journal_ != nullptr) write_in_journal(message, id, *replies);
  if (!id) {
    on_notification(method, member(message, "params"));
    return replies->nothing();
  }
  Request request{.service = service_, .replies = replies, .id = *id};
  try {
    on_request(method, {.request = request, .params = message["params"], .bytes = bytes});
  } catch (const Fault& fault) {
    request.refuse(fault);
  }
}

void Connection::on_notification(const std::string& method, const Json& params) {
  if (method == "notifications/cancelled") {
    if (const auto id = as_id(member(params, "requestId"))) calls_.cancel(*id);
  } else if (method == "notifications/initialized" && handshake_) {
    peer_.on_initialized();
    roots_.refresh();
  } else if (method == "notifications/roots/list_changed") {
    roots_.refresh();
  }
}

}  // namespace mcp
