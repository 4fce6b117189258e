#include "guides/runner/model/wire.hpp"

namespace guide {
namespace {

/// The Messages API.
class Anthropic final : public WireFormat {
 public:
  [[nodiscard]] const char* key_variable() const override { return "ANTHROPIC_API_KEY"; }

  [[nodiscard]] std::string endpoint(std::string base) const override {
    if (base.empty()) base = "https://api.anthropic.com";
    return base + (base.ends_with("/v1") ? "/messages" : "/v1/messages");
  }

  [[nodiscard]] std::vector<std::string> headers(const std::string& key) const override {
    // The oldest current version: nothing here needs a later one, and gateways all speak it.
    return {"x-api-key: " + key, "anthropic-version: 2023-06-01"};
  }

  [[nodiscard]] Json open(const std::string& model, const std::string& system, const std::string& prompt,
                          const Json& tools) const override {
    // A model's thinking counts against this limit. A much higher one would need streaming, since a reply
    // could take over ten minutes.
    constexpr int max_tokens = 20'000;
    Json request = {{"model", model}, {"max_tokens", max_tokens}, {"system", system}};
    request["messages"].push_back({{"role", "user"}, {"content", prompt}});
    for (const Json& tool : tools)
      request["tools"].push_back({{"name", tool.at("name")},
                                  {"description", optional_text(tool, "description")},
                                  {"input_schema", tool.at("inputSchema")}});
    return request;
  }

  [[nodiscard]] Turn read(const Json& reply) const override {
    const auto& blocks = reply.at("content").get_ref<const Json::array_t&>();
    const std::string reason = optional_text(reply, "stop_reason");
    Turn turn{.stop_reason = reason,
              .cut_off =
                  reason == "max_tokens" || reason == "model_context_window_exceeded" || reason == "refusal"};
    // Thinking blocks must go back unchanged, so all of them do.
    turn.messages.push_back({{"role", "assistant"}, {"content", blocks}});
    for (const Json& block : blocks) {
      if (block.at("type") == "text") turn.text += optional_text(block, "text");
      if (block.at("type") == "tool_use")
        turn.uses.push_back({block.at("id"), block.at("name"), block.at("input")});
    }
    return turn;
  }

  void append(Json& messages, const std::vector<ToolAnswer>& answers) const override {
    Json results = Json::array();
    for (const auto& answer : answers)
      results.push_back({{"type", "tool_result"},
                         {"tool_use_id", answer.id},
                         {"content", answer.text},
                         {"is_error", answer.is_error}});
    messages.push_back({{"role", "user"}, {"content", results}});
  }
};

}  // namespace

const WireFormat& anthropic_format() {
  static const Anthropic format;
  return format;
}

}  // namespace guide
