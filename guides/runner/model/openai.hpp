#pragma once

#include <string>
#include <vector>

#include "guides/runner/model/wire.hpp"

namespace guide {

/// What OpenAI's two APIs have in common.
class OpenAiFormat : public WireFormat {
 public:
  [[nodiscard]] const char* key_variable() const final { return "OPENAI_API_KEY"; }

  [[nodiscard]] std::vector<std::string> headers(const std::string& key) const final {
    return {"Authorization: Bearer " + key};
  }

 protected:
  static constexpr const char* own_base = "https://api.openai.com";

  /// Adds /v1 to a bare host. A base that has a path is taken as it is, as OpenAI's SDK does, since gateways
  /// have paths of their own.
  static std::string versioned(std::string base) {
    if (base.empty()) base = own_base;
    const bool has_path = base.find('/', base.find("://") + 3) != std::string::npos;
    return has_path ? base : base + "/v1";
  }

  /// Arguments come as JSON inside a string; from some compatible servers, as an object.
  static Json function_arguments(const Json& given) {
    if (!given.is_string()) return given;
    if (given.get<std::string>().empty()) return Json::object();
    const Json parsed = parse_reply(given);
    return parsed.is_discarded() ? given : parsed;
  }

  static std::string function_output(const ToolAnswer& answer) {
    return (answer.is_error ? "Error: " : "") + answer.text;
  }
};

[[nodiscard]] const WireFormat& openai_responses_format();

}  // namespace guide
