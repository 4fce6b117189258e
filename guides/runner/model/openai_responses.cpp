#include "base/strings.hpp"
#include "guides/runner/model/openai.hpp"

namespace guide {
namespace {

/// The Responses API, with nothing stored at the provider: each request repeats the conversation.
class OpenAiResponses final : public OpenAiFormat {
 public:
  explicit OpenAiResponses(bool asks_for_reasoning) : asks_for_reasoning_(asks_for_reasoning) {}

  [[nodiscard]] std::string endpoint(std::string base) const override {
    return versioned(std::move(base)) + "/responses";
  }

  [[nodiscard]] const char* history_field() const override { return "input"; }

  [[nodiscard]] Json open(const std::string& model, const std::string& system, const std::string& prompt,
                          const Json& tools) const override {
    Json request = {{"model", model}, {"instructions", system}, {"store", false}};
    // Reasoning that isn't stored can be sent back only in its encrypted form.
    if (asks_for_reasoning_) request["include"].push_back("reasoning.encrypted_content");
    request["input"].push_back({{"role", "user"}, {"content", prompt}});
    for (const Json& tool : tools) {
      // A strict schema would make every optional argument required.
      request["tools"].push_back({{"type", "function"},
                                  {"name", tool.at("name")},
                                  {"description", optional_text(tool, "description")},
                                  {"parameters", tool.at("inputSchema")},
                                  {"strict", false}});
    }
    return request;
  }

  /// Models that don't reason, such as gpt-4o, refuse the request for encrypted reasoning.
  [[nodiscard]] const WireFormat* after_refusal(const HttpReply& reply) const override {
    static const OpenAiResponses without_reasoning(false);
    const bool names_it = base::lower_case(reply.body).find("encrypted") != std::string::npos;
    return asks_for_reasoning_ && reply.status == 400 && names_it ? &without_reasoning : nullptr;
  }

  [[nodiscard]] Turn read(const Json& reply) const override {
    const std::string status = optional_text(reply, "status");
    const std::string cause = optional_text(reply.value("incomplete_details", Json()), "reason") +
                              optional_text(reply.value("error", Json()), "message");
    Turn turn{.stop_reason = cause.empty() ? status : cause,
              .cut_off = !status.empty() && status != "completed",
              .messages = reply.at("output").get<Json::array_t>()};
    for (const Json& item : turn.messages) {
      if (item.at("type") == "function_call")
        turn.uses.push_back({item.at("call_id"), item.at("name"), function_arguments(item.at("arguments"))});
      if (item.at("type") != "message") continue;
      for (const Json& part : item.at("content"))
        turn.text += optional_text(part, "text") + optional_text(part, "refusal");
    }
    return turn;
  }

  void append(Json& history, const std::vector<ToolAnswer>& answers) const override {
    for (const auto& answer : answers)
      history.push_back(
          {{"type", "function_call_output"}, {"call_id", answer.id}, {"output", function_output(answer)}});
  }

 private:
  bool asks_for_reasoning_;
};

}  // namespace

const WireFormat& openai_responses_format() {
  static const OpenAiResponses format(true);
  return format;
}

}  // namespace guide
