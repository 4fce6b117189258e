#include "protocol/core/connection.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "protocol/core/catalog.hpp"
#include "protocol/core/limits.hpp"
#include "protocol/core/uri.hpp"

namespace mcp {
namespace {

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

const std::string& string_param(const Json& params, std::string_view name) {
  const auto* text = member(params, name).get_ptr<const std::string*>();
  if (!text) throw Fault(Code::invalid_params, "params." + std::string(name) + " must be a string");
  return *text;
}

void check_object(const Json& value, const std::string& name) {
  if (!value.is_null() && !value.is_object()) throw Fault(Code::invalid_params, name + " must be an object");
}

}  // namespace

Connection::Connection(const Service& service, Link& link)
    : service_(service), link_(link), peer_(link), calls_(link, peer_), roots_(service, peer_, calls_) {}

void Connection::receive(const Frame& frame) {
  Json message;
  try {
    if (frame.refusal) throw Fault(Code::invalid_request, "Invalid request: the message " + *frame.refusal);
    message = parse_json(frame.text);
    if (message.is_array()) check_batch(message);
  } catch (const Fault& fault) {
    if (service_.trace) service_.trace(std::string("refused a line: ") + fault.what());
    return link_.send(error_message(reply_id(Json::parse(frame.outline, nullptr, false)), fault));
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
  if (!id) {
    on_notification(method, member(message, "params"));
    return replies->nothing();
  }
  Request request{.service = service_, .replies = replies, .id = *id};
  try {
    on_request(request, method, message["params"], bytes);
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

void Connection::on_request(Request& request, const std::string& method, Json& params, std::size_t bytes) {
  if (calls_.contains(request.id)) {
    throw Fault(Code::invalid_request, "Invalid request: a call with this id is still in flight");
  }
  check_object(params, "params");
  if (method == "initialize" && params.contains("protocolVersion")) return initialize(request, params);

  const auto stated = ClientProfile::stated_in(params);
  if (!stated && !handshake_ && method != "ping") {
    throw Fault(Code::invalid_params,
                "No protocol version: send initialize with params.protocolVersion first, or put "
                "io.modelcontextprotocol/protocolVersion and clientCapabilities in params._meta");
  }
  request.profile = stated.value_or(handshake_.value_or(ClientProfile{}));
  const Revision revision = request.profile.revision;

  if (method == "tools/call" || method == "resources/read") {
    auto start = method == "tools/call" ? tool_call(params) : resource_read(params);
    calls_.add(request, std::move(params), bytes, std::move(start));
  } else if (method == "ping" && !is_modern(revision)) {
    request.answer(Json::object());
  } else if (method == "initialize" && !is_modern(revision)) {
    initialize(request, params);
  } else if (method == "server/discover" && stated) {
    request.profile.revision = Revision::v2026_07_28;
    request.answer(discover_result(service_));
  } else if (Json list = list_result(service_, method, revision); !list.is_null()) {
    if (!is_blank(member(params, "cursor")))
      throw Fault(Code::invalid_params, "Invalid cursor: lists have one page");
    request.answer(std::move(list));
  } else {
    throw Fault(Code::method_not_found, "Method not found: " + base::clip(method));
  }
}

void Connection::initialize(const Request& request, const Json& params) {
  const auto asked = revision_named(string_param(params, "protocolVersion"));
  const Revision revision = asked && !is_modern(*asked) ? *asked : Revision::v2025_11_25;
  const Json& capabilities = member(params, "capabilities");
  handshake_ = ClientProfile::from(revision, capabilities);
  roots_.on_handshake(capabilities);
  request.answer(initialize_result(service_, revision));
}

PendingCalls::Start Connection::tool_call(const Json& params) const {
  const std::string& name = string_param(params, "name");
  const auto tool = std::ranges::find_if(service_.tools, [&](const Tool& candidate) {
    return candidate.name == name || std::ranges::count(candidate.aliases, name) > 0;
  });
  if (tool == service_.tools.end()) {
    std::vector<std::string_view> names(service_.tools.size());
    std::ranges::transform(service_.tools, names.begin(), &Tool::name);
    throw Fault(Code::invalid_params,
                "Unknown tool: " + base::clip(name) + ". The tools are " + base::join(names) + ".");
  }
  check_object(member(params, "arguments"), "params.arguments");
  if (service_.trace) service_.trace("calling " + name);

  return [tool](const std::shared_ptr<Exchange>& exchange) {
    const ToolCall call(exchange);
    try {
      tool->run(read_arguments(tool->parameters, member(*exchange->params, "arguments")), call);
    } catch (const BadArgument& problem) {
      call.fail(std::string("Nothing was done. ") + problem.what());
    }
  };
}

PendingCalls::Start Connection::resource_read(const Json& params) const {
  return [this, uri = string_param(params, "uri")](const std::shared_ptr<Exchange>& exchange) {
    const ResourceCall call(exchange);
    for (const auto& resource : service_.resources) {
      if (const auto values = match_uri(resource.uri, uri)) return resource.read(*values, call);
    }
    call.not_found("The URI fits none of the templates in resources/templates/list.");
  };
}

}  // namespace mcp
