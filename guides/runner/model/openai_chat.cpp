#include "guides/runner/model/openai.hpp"

namespace guide {
namespace {

/// The Chat Completions API, which is all that many compatible servers have.
class OpenAiChat final : public OpenAiFormat {
 public:
  /// With OpenAI itself, use the Responses API: in this one, its current models take tools only with their
  /// reasoning turned off.
  [[nodiscard]] const WireFormat& for_base(const std::string& base) const override {
    const bool is_own = versioned(base).starts_with(own_base + std::string("/"));
    return is_own ? openai_responses_format() : *this;
  }

  /// A gateway may lack this API, or pass on OpenAI's advice to use the other.
  [[nodiscard]] const WireFormat* after_refusal(const HttpReply& reply) const override {
    const bool advised = reply.body.find("/responses") != std::string::npos ||
                         reply.body.find("Responses API") != std::string::npos;
    return reply.status == 404 || (reply.status == 400 && advised) ? &openai_responses_format() : nullptr;
  }

  [[nodiscard]] std::string endpoint(std::string base) const override {
    return versioned(std::move(base)) + "/chat/completions";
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
    const std::string reason = optional_text(choice, "finish_reason");
    Turn turn{.text = optional_text(message, "content") + optional_text(message, "refusal"),
              .stop_reason = reason,
              .cut_off = reason == "length" || reason == "content_filter"};
    turn.messages.push_back(
        {{"role", "assistant"}, {"content", message.value("content", Json())}, {"tool_calls", calls}});
    for (const Json& call : calls) {
      const Json& function = call.at("function");
      turn.uses.push_back({call.at("id"), function.at("name"), function_arguments(function.at("arguments"))});
    }
    return turn;
  }

  void append(Json& messages, const std::vector<ToolAnswer>& answers) const override {
    for (const auto& answer : answers)
      messages.push_back(
          {{"role", "tool"}, {"tool_call_id", answer.id}, {"content", function_output(answer)}});
  }
};

}  // namespace

const WireFormat& openai_format() {
  static const OpenAiChat format;
  return format;
}

}  // namespace guide
