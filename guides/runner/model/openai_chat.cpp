#include "guides/runner/model/wire.hpp"

namespace guide {
namespace {

/// Arguments come as JSON inside a string; from some compatible servers, as an object.
Json function_arguments(const Json& given) {
  if (!given.is_string()) return given;
  if (given.get<std::string>().empty()) return Json::object();
  const Json parsed = parse_reply(given);
  return parsed.is_discarded() ? given : parsed;
}

/// The Chat Completions API.
class OpenAi final : public WireFormat {
 public:
  [[nodiscard]] const char* key_variable() const override { return "OPENAI_API_KEY"; }

  [[nodiscard]] std::string endpoint(std::string base) const override {
    if (base.empty()) base = "https://api.openai.com";
    // The SDK's base holds the version. A path is taken as given, since gateways have their own.
    const bool has_path = base.find('/', base.find("://") + 3) != std::string::npos;
    return base + (has_path ? "/chat/completions" : "/v1/chat/completions");
  }

  [[nodiscard]] std::vector<std::string> headers(const std::string& key) const override {
    return {"Authorization: Bearer " + key};
  }

  [[nodiscard]] Json open(const std::string& model, const std::string& system, const std::string& prompt,
                          const Json& tools) const override {
    Json request = {{"model", model}};
    request["messages"].push_back({{"role", "system"}, {"content", system}});
    request["messages"].push_back({{"role", "user"}, {"content", prompt}});
    for (const Json& tool : tools) {
      const Json function = {{"name", tool.at("name")},
                             {"description", optional_text(tool, "description")},
                             {"parameters", tool.at("inputSchema")}};
      request["tools"].push_back({{"type", "function"}, {"function", function}});
    }
    return request;
  }

  [[nodiscard]] Turn read(const Json& reply) const override {
    const Json& choice = reply.at("choices").at(0);
    const Json& message = choice.at("message");
    const Json calls = message.value("tool_calls", Json());
    Turn turn{
        .text = optional_text(message, "content") + optional_text(message, "refusal"),
        .stop_reason = optional_text(choice, "finish_reason"),
        .message = {
            {"role", "assistant"}, {"content", message.value("content", Json())}, {"tool_calls", calls}}};
    for (const Json& call : calls) {
      const Json& function = call.at("function");
      turn.uses.push_back({call.at("id"), function.at("name"), function_arguments(function.at("arguments"))});
    }
    return turn;
  }

  void append(Json& messages, const std::vector<ToolAnswer>& answers) const override {
    for (const auto& answer : answers)
      messages.push_back({{"role", "tool"},
                          {"tool_call_id", answer.id},
                          {"content", (answer.is_error ? "Error: " : "") + answer.text}});
  }
};

}  // namespace

const WireFormat& openai_format() {
  static const OpenAi format;
  return format;
}

}  // namespace guide
