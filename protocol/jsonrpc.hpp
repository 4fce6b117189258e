#pragma once

// The JSON-RPC envelope. An id is kept as its JSON text, which is both its key and what is echoed.

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace mcp {

using Json = nlohmann::json;

enum class Code {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  resource_not_found = -32002,
  missing_capability = -32021,
  unsupported_version = -32022,
};

/// A JSON-RPC error. Throwing one while a request is dispatched answers the request with it.
struct Fault : std::runtime_error {
  Fault(Code fault_code, const std::string& message);
  Fault(Code fault_code, const std::string& message, const Json& details);

  Code code;
  /// JSON text, or empty.
  std::string data;
};

/// Always valid UTF-8: a byte that is not becomes U+FFFD.
std::string serialize(const Json& value);
/// Throws a Fault that says what is wrong and where, but quotes nothing: the text may hold a password.
Json parse_json(std::string_view text);

/// Null if `object` is no object or lacks `key`.
const Json& member(const Json& object, std::string_view key);
/// Null or "".
bool is_blank(const Json& value);
/// Nothing unless `value` is a string or an integer. Progress tokens follow the same rule.
std::optional<std::string> as_id(const Json& value);

Json error_object(const Fault& fault);
std::string result_message(std::string_view id, const Json& result);
std::string error_message(const std::optional<std::string>& id, const Fault& fault);
/// A notification, if there is no id.
std::string request_message(const std::optional<std::string>& id, std::string_view method,
                            const Json& params);

}  // namespace mcp
