#include "tests/e2e/guides/mock_provider.hpp"

#include <algorithm>
#include <list>

#include <netinet/in.h>
#include <sys/socket.h>

#include <boost/algorithm/string/replace.hpp>
#include <re2/re2.h>

#include "base/posix/descriptor.hpp"

namespace harness {
namespace {

using guide::Json;

void demand(bool holds, const std::string& rule) {
  if (!holds) throw std::runtime_error(rule);
}

/// A request, whichever format it came in.
struct Dialogue {
  std::string prompt, results;
  std::vector<std::string> tools;
};

Dialogue read_anthropic(const Json& request) {
  demand(request.at("max_tokens") >= 16'000, "max_tokens with room for thinking");
  demand(request.at("system").is_string(), "system");
  Dialogue dialogue{request.at("messages").at(0).at("content")};
  for (const Json& tool : request.at("tools")) {
    demand(tool.size() == 3 && tool.at("input_schema").at("type") == "object", "a tool's three fields");
    dialogue.tools.push_back(tool.at("name"));
  }
  std::vector<Json> open;
  std::string role = "assistant";
  for (const Json& message : request["messages"]) {
    role = role == "user" ? "assistant" : "user";
    demand(message.at("role") == role, "roles alternate");
    if (message.at("content").is_string()) continue;
    demand(role == "user" || message["content"].at(0).at("type") == "thinking", "thinking comes back");
    for (const Json& part : message["content"]) {
      if (part.at("type") == "tool_use") open.push_back(part.at("id"));
      if (part.at("type") != "tool_result") continue;
      demand(std::erase(open, part.at("tool_use_id")) == 1, "a result answers a use");
      dialogue.results +=
          (part.value("is_error", false) ? "Error: " : "") + part.at("content").get<std::string>() + "\n";
    }
    demand(role == "assistant" || open.empty(), "the next message answers every use");
  }
  demand(role == "user", "the user speaks last");
  return dialogue;
}

Dialogue read_openai(const Json& request) {
  demand(request.at("messages").at(0).at("role") == "system", "the system speaks first");
  Dialogue dialogue{request["messages"].at(1).at("content")};
  for (const Json& tool : request.at("tools")) {
    demand(tool.at("type") == "function" && tool.at("function").at("parameters").at("type") == "object",
           "a function");
    dialogue.tools.push_back(tool["function"].at("name"));
  }
  std::vector<Json> open;
  for (const Json& message : request["messages"]) {
    if (message.at("role") == "tool") {
      demand(std::erase(open, message.at("tool_call_id")) == 1, "a result answers a call");
      dialogue.results += message.at("content").get<std::string>() + "\n";
      continue;
    }
    demand(open.empty(), "every call is answered");
    for (const Json& call : message.value("tool_calls", Json())) {
      demand(call.at("function").at("arguments").is_string(), "arguments are a string");
      open.push_back(call.at("id"));
    }
  }
  demand(open.empty(), "every call is answered");
  return dialogue;
}

Dialogue read_responses(const Json& request) {
  demand(request.at("instructions").is_string() && request.at("store") == false,
         "instructions, and nothing stored");
  Dialogue dialogue{request.at("input").at(0).at("content")};
  for (const Json& tool : request.at("tools")) {
    demand(tool.at("type") == "function" && tool.at("parameters").at("type") == "object" &&
               tool.at("strict") == false,
           "a function whose optional arguments stay optional");
    dialogue.tools.push_back(tool.at("name"));
  }
  std::vector<Json> open;
  bool has_reasoned = !request.contains("include");
  for (const Json& item : request["input"]) {
    const std::string type = item.value("type", "message");
    has_reasoned |= type == "reasoning" && item.contains("encrypted_content");
    if (type == "function_call") {
      demand(has_reasoned && item.at("arguments").is_string(), "a call comes back with its reasoning");
      open.push_back(item.at("call_id"));
    } else if (type == "function_call_output") {
      demand(std::erase(open, item.at("call_id")) == 1, "a result answers a call");
      dialogue.results += item.at("output").get<std::string>() + "\n";
    }
  }
  demand(open.empty(), "every call is answered");
  return dialogue;
}

Json calls_of(const Json& entry, const Dialogue& dialogue) {
  Json calls = entry.value("calls", Json::array()), criteria;
  for (const Json& text : entry.value("seen", Json())) {
    const bool seen = dialogue.results.find(text.get<std::string>()) != std::string::npos;
    criteria.push_back({{"number", criteria.size() + 1},
                        {"passed", seen},
                        {"evidence", (seen ? "saw " : "never saw ") + text.get<std::string>()}});
  }
  if (!criteria.empty())
    calls.push_back({{"name", "report_verdict"}, {"arguments", {{"criteria", criteria}}}});
  for (size_t i = 0; i < calls.size(); ++i)
    calls[i]["id"] = "call_" + std::to_string(dialogue.results.size() + i);
  return calls;
}

Json anthropic_reply(const std::string& text, const Json& calls, bool cut_off) {
  Json content = {{{"type", "thinking"}, {"thinking", ""}, {"signature", "s"}},
                  {{"type", "text"}, {"text", text}}};
  for (const Json& call : calls)
    content.push_back(
        {{"type", "tool_use"}, {"id", call["id"]}, {"name", call["name"]}, {"input", call["arguments"]}});
  return {{"type", "message"},
          {"role", "assistant"},
          {"content", content},
          {"stop_reason", cut_off ? "max_tokens" : (calls.empty() ? "end_turn" : "tool_use")}};
}

Json openai_reply(const std::string& text, const Json& calls, bool cut_off) {
  Json message = {
      {"role", "assistant"}, {"content", calls.empty() ? Json(text) : Json()}, {"refusal", nullptr}};
  for (const Json& call : calls) {
    const Json& arguments = call["arguments"];
    const Json function = {{"name", call["name"]},
                           {"arguments", arguments.is_string() ? arguments : Json(arguments.dump())}};
    message["tool_calls"].push_back({{"id", call["id"]}, {"type", "function"}, {"function", function}});
  }
  const Json choice = {{"index", 0},
                       {"message", message},
                       {"finish_reason", cut_off ? "length" : (calls.empty() ? "stop" : "tool_calls")}};
  return {{"object", "chat.completion"}, {"choices", Json::array({choice})}};
}

Json responses_reply(const std::string& text, const Json& calls, bool cut_off, bool reasons) {
  Json output = Json::array();
  if (reasons)
    output.push_back({{"type", "reasoning"}, {"summary", Json::array()}, {"encrypted_content", "e"}});
  const Json part = {{"type", "output_text"}, {"text", text}};
  output.push_back({{"type", "message"}, {"role", "assistant"}, {"content", Json::array({part})}});
  for (const Json& call : calls) {
    const Json& arguments = call["arguments"];
    output.push_back({{"type", "function_call"},
                      {"id", "fc"},
                      {"call_id", call["id"]},
                      {"name", call["name"]},
                      {"arguments", arguments.is_string() ? arguments : Json(arguments.dump())}});
  }
  return {{"object", "response"},
          {"status", cut_off ? "incomplete" : "completed"},
          {"error", nullptr},
          {"incomplete_details", cut_off ? Json{{"reason", "max_output_tokens"}} : Json()},
          {"output", output}};
}

std::string http_reply(int status, const std::string& body, const std::string& headers = "") {
  return "HTTP/1.1 " + std::to_string(status) + " Mock\r\nConnection: close\r\n" + headers +
         "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

/// The head and the body; nothing if the client left first.
std::optional<std::pair<std::string, std::string>> read_request(int connection) {
  static const RE2 content_length(R"((?i)\r\ncontent-length: (\d+))");
  std::string data;
  char chunk[16384];
  for (ssize_t count = 0; (count = read(connection, chunk, sizeof chunk)) > 0;) {
    data.append(chunk, count);
    const size_t end = data.find("\r\n\r\n");
    size_t length = 0;
    if (end != std::string::npos && RE2::PartialMatch(data, content_length, &length) &&
        data.size() >= end + 4 + length)
      return std::pair(data.substr(0, end + 2), data.substr(end + 4));
  }
  return std::nullopt;
}

}  // namespace

MockProvider::MockProvider(Json scripts, std::string key, Gateway gateway)
    : scripts_(std::move(scripts)),
      key_(std::move(key)),
      gateway_(gateway),
      listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "no socket") {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(listener_.get(), generic, size) != 0 || listen(listener_.get(), SOMAXCONN) != 0 ||
      getsockname(listener_.get(), generic, &size) != 0)
    throw base::system_failure("cannot listen on loopback");
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this] { serve(); });
}

MockProvider::~MockProvider() {
  shutdown(listener_.get(), SHUT_RDWR);
  thread_.join();
}

std::vector<MockProvider::Request> MockProvider::requests(const std::string& script) {
  const std::lock_guard lock(mutex_);
  return requests_[script];
}

void MockProvider::serve() {
  std::list<base::Descriptor> hanging;
  for (int accepted = 0; (accepted = accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    base::Descriptor connection(accepted, "");
    const auto request = read_request(accepted);
    if (!request) continue;
    std::optional<std::string> reply;
    try {
      reply = respond(request->first, request->second);
    } catch (const std::exception& error) {
      reply = http_reply(400, std::string("the mock refuses the request: ") + error.what());
    }
    if (!reply)
      hanging.push_back(std::move(connection));
    else
      send(accepted, reply->data(), reply->size(), MSG_NOSIGNAL);
  }
}

std::optional<std::string> MockProvider::respond(const std::string& head, const std::string& body) {
  const auto has_header = [&](const std::string& line) {
    return head.find("\r\n" + line + "\r\n") != std::string::npos;
  };
  const bool anthropic = head.starts_with("POST /v1/messages ");
  const bool responses = head.starts_with("POST /v1/responses ");
  const bool chat = head.starts_with("POST /v1/chat/completions ");
  demand(anthropic || responses || chat, "the path");
  if (gateway_ == (chat ? Gateway::plain_model_without_chat : Gateway::chat_only) && !anthropic)
    return http_reply(404, "no such path");
  demand(!chat || gateway_ == Gateway::chat_only, "this model takes tools only at /v1/responses");
  demand(has_header((anthropic ? "x-api-key: " : "Authorization: Bearer ") + key_), "the key");
  demand(has_header("Content-Type: application/json") &&
             anthropic == has_header("anthropic-version: 2023-06-01"),
         "headers");

  const Json request = Json::parse(body);
  demand(request.at("model").is_string(), "the model");
  const bool reasons = request.contains("include");
  demand(!reasons || gateway_ == Gateway::reasoning_model,
         "Encrypted content is not supported with this model.");
  const Dialogue dialogue = (anthropic ? read_anthropic : (chat ? read_openai : read_responses))(request);
  std::string script = "compare";
  if (std::ranges::count(dialogue.tools, "report_comparison") == 0)
    demand(RE2::PartialMatch(dialogue.prompt, R"(^Scenario ([\d.]+):)", &script), "the scenario's id");

  const std::lock_guard lock(mutex_);
  const Json& entries = scripts_.at(script);
  const Json& entry = entries.at(std::min(requests_[script].size(), entries.size() - 1));
  requests_[script].push_back({request, guide::Clock::now()});
  if (entry.contains("hang")) return std::nullopt;

  const std::string text = entry.value("text", "Working.");
  const Json calls = calls_of(entry, dialogue);
  const bool cut_off = entry.contains("cutOff");
  const Json message = responses ? responses_reply(text, calls, cut_off, reasons)
                                 : (anthropic ? anthropic_reply : openai_reply)(text, calls, cut_off);
  const auto header = [&](const char* key, const std::string& name) {
    return entry.contains(key) ? name + ": " + entry[key].dump() + "\r\n" : "";
  };
  const std::string reply = http_reply(
      entry.value("status", 200), boost::replace_all_copy(entry.value("body", message.dump()), "$KEY", key_),
      header("retryAfter", "Retry-After") + header("retryAfterMs", "retry-after-ms"));
  return reply.substr(0, entry.value("drop", reply.size()));
}

}  // namespace harness
