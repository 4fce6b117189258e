#include "guides/runner/client/client.hpp"

#include <algorithm>

namespace guide {
namespace {

Json or_empty_object(Json value) {
  return value.is_null() ? Json::object() : std::move(value);
}

Json tool_params(const std::string& tool, Json arguments, const Json& meta) {
  Json params{{"name", tool}, {"arguments", or_empty_object(std::move(arguments))}};
  if (!meta.empty()) params["_meta"] = meta;
  return params;
}

Json result_of(Json reply) {
  if (!reply.contains("result")) throw Rejected("protocol error: " + brief(reply["error"]));
  return std::move(reply["result"]);
}

Json data_of(ToolResult result) {
  if (result.is_error) throw std::runtime_error("the call was refused: " + result.text);
  return std::move(result.data);
}

std::string error_of(ToolResult result) {
  if (!result.is_error) throw std::runtime_error("wanted an error, got " + brief(result.text));
  return std::move(result.text);
}

}  // namespace

Client::Client(const Launch& launch, ClientOptions chosen) : options(std::move(chosen)), process_(launch) {
  if (!options.revision.empty() && options.revision != modern_revision) handshake();
}

void Client::handshake() {
  initialized_ = result("initialize", {{"protocolVersion", options.revision},
                                       {"capabilities", options.capabilities},
                                       {"clientInfo", {{"name", "shell-registry-guide"}, {"version", "1"}}}});
  notify("notifications/initialized");
}

Json Client::call(const std::string& tool, Json arguments) {
  return data_of(invoke(tool, std::move(arguments)));
}

Json Client::run(const std::string& command, Json arguments) {
  arguments["command"] = command;
  return call("execute_shell_command", std::move(arguments));
}

Json Client::send(const std::string& input, Json arguments) {
  arguments["input"] = input;
  arguments.emplace("shellId", "shell-1");
  return call("send_input_to_shell", std::move(arguments));
}

Json Client::read(Json arguments) {
  arguments.emplace("shellId", "shell-1");
  return call("read_shell_output", std::move(arguments));
}

Json Client::shells() {
  Json by_id = Json::object();
  const Json listing = call("list_active_shells");
  for (const Json& shell : listing.at("shells")) by_id[shell.at("shellId").get<std::string>()] = shell;
  return by_id;
}

std::string Client::refused(const std::string& tool, Json arguments) {
  return error_of(invoke(tool, std::move(arguments)));
}

ToolResult Client::invoke(const std::string& tool, Json arguments) {
  constexpr int max_rounds = 8;
  Json params = tool_params(tool, std::move(arguments), options.meta);
  for (int round = 0; round < max_rounds; ++round) {
    Json raw = result("tools/call", params);
    if (raw.value("resultType", "") != "input_required") return tool_result(std::move(raw));
    if (raw.contains("requestState")) params["requestState"] = raw["requestState"];
    for (const auto& [key, wish] : raw["inputRequests"].items()) {
      const auto responder = responders_.find(wish.value("method", ""));
      if (responder == responders_.end()) throw std::runtime_error("nothing answers " + brief(wish));
      params["inputResponses"][key] = responder->second(wish.value("params", Json::object()));
    }
  }
  throw std::runtime_error("the server keeps asking for input to " + tool);
}

int Client::begin(const std::string& tool, Json arguments) {
  return post("tools/call", tool_params(tool, std::move(arguments), options.meta));
}

Json Client::finish(int id) {
  return data_of(outcome(id));
}

std::string Client::failure(int id) {
  return error_of(outcome(id));
}

ToolResult Client::outcome(int id) {
  return tool_result(result_of(reply(id)));
}

void Client::cancel(int id) {
  notify("notifications/cancelled", {{"requestId", id}});
}

ToolResult Client::tool_result(Json raw) {
  text_.clear();
  for (const Json& part : raw.at("content"))
    text_.append(text_.empty() ? "" : "\n") += part.value("text", "");
  return {raw.value("isError", false), text_, std::move(raw["structuredContent"])};
}

int Client::post(const std::string& method, Json params) {
  if (options.revision == modern_revision) {
    params["_meta"].emplace("io.modelcontextprotocol/protocolVersion", modern_revision);
    params["_meta"].emplace("io.modelcontextprotocol/clientCapabilities", options.capabilities);
  }
  write({{"jsonrpc", "2.0"},
         {"id", ++last_id_},
         {"method", method},
         {"params", or_empty_object(std::move(params))}});
  return last_id_;
}

Json Client::reply(const Json& id) {
  const auto answers = [&](const Json& message) {
    return message.is_object() && !message.contains("method") && message.value("id", Json()) == id;
  };
  return claim(answers, "the reply to request " + id.dump());
}

Json Client::result(const std::string& method, Json params) {
  return result_of(request(method, std::move(params)));
}

void Client::notify(const std::string& method, Json params) {
  write({{"jsonrpc", "2.0"}, {"method", method}, {"params", or_empty_object(std::move(params))}});
}

void Client::write(const Json& message) {
  write_line(message.dump());
}

void Client::write_line(std::string line) {
  try {
    process_.write(line += '\n', options.max_wait);
  } catch (const Disconnected&) {
    throw ended("before a request");
  }
}

Json Client::asked(const std::string& method) {
  return claim([&](const Json& message) { return message.contains("method") && message["method"] == method; },
               method);
}

void Client::answer(const Json& request, Json result) {
  write({{"jsonrpc", "2.0"}, {"id", request.at("id")}, {"result", std::move(result)}});
}

void Client::respond_to(const std::string& method, std::function<Json(const Json&)> responder) {
  responders_[method] = std::move(responder);
}

std::optional<Json> Client::next_message(Deadline deadline) {
  while (unclaimed_.empty())
    if (!receive(deadline)) return std::nullopt;
  std::optional<Json> message(std::in_place, std::move(unclaimed_.front()));
  unclaimed_.pop_front();
  return message;
}

const std::vector<Json>& Client::received() {
  while (receive(Seconds::zero())) continue;
  return received_;
}

bool Client::receive(const Deadline& deadline) {
  const auto line = process_.read_line(deadline);
  if (!line) return false;
  Json message = Json::parse(*line, nullptr, false);
  if (message.is_discarded())
    throw std::runtime_error("the server wrote a line that is not JSON: " + brief(*line));
  if (options.remember) received_.push_back(message);

  const bool is_request = message.contains("method") && message.contains("id");
  const auto responder = is_request ? responders_.find(message.value("method", "")) : responders_.end();
  if (responder == responders_.end())
    unclaimed_.push_back(std::move(message));
  else
    answer(message, responder->second(message.value("params", Json::object())));
  return true;
}

Json Client::claim(const std::function<bool(const Json&)>& wanted, const std::string& what) {
  const Deadline deadline = options.max_wait;
  for (size_t searched = 0;;) {
    for (; searched < unclaimed_.size(); ++searched) {
      if (!wanted(unclaimed_[searched])) continue;
      Json message = std::move(unclaimed_[searched]);
      unclaimed_.erase(unclaimed_.begin() + static_cast<std::ptrdiff_t>(searched));
      return message;
    }
    if (deadline.passed()) throw deadline.missed(what);
    if (!receive(deadline) && process_.output_ended()) throw ended("before " + what);
  }
}

Disconnected Client::ended(const std::string& when) {
  constexpr size_t shown = 2000;
  const bool exited = holds_within(Seconds(2), [&] { return process_.status().has_value(); });
  const std::string how = exited ? "exited with status " + std::to_string(*process_.status()) : "hung up";
  const std::string errors = process_.errors();
  return Disconnected(
      "the server " + how + " " + when +
      (errors.empty() ? "" : ": " + errors.substr(errors.size() - std::min(shown, errors.size()))));
}

Json approval(const Json& params) {
  Json content = Json::object();
  const Json fields = params.value("/requestedSchema/properties"_json_pointer, Json::object());
  for (const auto& field : fields.items()) content[field.key()] = true;
  return {{"action", "accept"}, {"content", std::move(content)}};
}

std::string brief(const Json& value, size_t limit) {
  std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (text.size() <= limit) return text;
  while (limit > 0 && (text[limit] & 0xC0) == 0x80) --limit;  // Not inside a character.
  return text.substr(0, limit) + "...";
}

}  // namespace guide
