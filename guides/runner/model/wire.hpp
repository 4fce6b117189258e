#pragma once

#include <map>
#include <string>
#include <vector>

#include "guides/runner/client/client.hpp"
#include "guides/runner/model/http.hpp"

namespace guide {

struct ToolUse {
  std::string id, tool;
  /// Anything but an object means that the model wrote them badly.
  Json arguments;
};

struct ToolAnswer {
  std::string id, text;
  bool is_error;
};

/// One reply of the model.
struct Turn {
  std::string text, stop_reason;
  /// The provider ended it early, so a use may lack some of its arguments and still be valid JSON.
  bool cut_off = false;
  std::vector<ToolUse> uses;
  /// The reply, as the next request must repeat it.
  Json::array_t messages;
};

/// How one provider's API spells a conversation with tools.
class WireFormat {
 public:
  virtual ~WireFormat() = default;

  [[nodiscard]] virtual const char* key_variable() const = 0;
  /// The format to begin with. `base` has no final slash, and is empty for the provider's own.
  [[nodiscard]] virtual const WireFormat& for_base(const std::string& /*base*/) const { return *this; }
  /// Another format to try when the first request got this reply, or null.
  [[nodiscard]] virtual const WireFormat* after_refusal(const HttpReply& /*reply*/) const { return nullptr; }
  [[nodiscard]] virtual std::string endpoint(std::string base) const = 0;
  [[nodiscard]] virtual std::vector<std::string> headers(const std::string& key) const = 0;

  /// The array in a request that holds the conversation.
  [[nodiscard]] virtual const char* history_field() const { return "messages"; }
  /// The first request. `tools` are as MCP lists them.
  [[nodiscard]] virtual Json open(const std::string& model, const std::string& system,
                                  const std::string& prompt, const Json& tools) const = 0;
  /// Throws Json::exception if the reply has another shape.
  [[nodiscard]] virtual Turn read(const Json& reply) const = 0;
  virtual void append(Json& messages, const std::vector<ToolAnswer>& answers) const = 0;
};

[[nodiscard]] const WireFormat& anthropic_format();
[[nodiscard]] const WireFormat& openai_format();

/// By the name that `--provider` takes.
[[nodiscard]] inline std::map<std::string, const WireFormat*> wire_formats() {
  return {{"anthropic", &anthropic_format()}, {"openai", &openai_format()}};
}

/// Parses a reply. The value is `discarded` if the text is not JSON, or is nested too deeply to be copied
/// safely.
[[nodiscard]] inline Json parse_reply(const std::string& text) {
  constexpr int max_depth = 64;
  bool shallow = true;
  const auto watch = [&](int depth, Json::parse_event_t, const Json&) {
    return shallow &= depth <= max_depth;
  };
  const Json parsed = Json::parse(text, watch, false);
  return shallow ? parsed : Json(Json::value_t::discarded);
}

/// A string field that may be missing or null.
[[nodiscard]] inline std::string optional_text(const Json& object, const char* name) {
  return object.contains(name) && object[name].is_string() ? object[name].get<std::string>() : "";
}

}  // namespace guide
