#include "protocol/jsonrpc.hpp"

#include <nlohmann/json.hpp>

namespace mcp {
namespace {

std::string envelope(std::optional<std::string_view> id, std::string_view key, std::string_view value) {
  std::string text = R"({"jsonrpc":"2.0",)";
  text.reserve(value.size() + 64);
  if (id) text.append(R"("id":)").append(*id).append(",");
  text.append("\"").append(key).append("\":").append(value).append("}");
  return text;
}

}  // namespace

Fault::Fault(Code fault_code, const std::string& message) : runtime_error(message), code(fault_code) {}

Fault::Fault(Code fault_code, const std::string& message, const Json& details)
    : runtime_error(message), code(fault_code), data(serialize(details)) {}

std::string serialize(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text) {
  // The parser would take a NUL for the end of the text.
  if (text.find('\0') != std::string_view::npos)
    throw Fault(Code::parse_error, "Invalid JSON: it holds a NUL byte");
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    throw Fault(Code::parse_error,
                "Invalid JSON: " + std::string(cause.substr(0, cause.find("; last read"))));
  } catch (const Json::out_of_range&) {
    throw Fault(Code::parse_error, "Invalid JSON: a number is too large");
  }
}

const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

bool is_blank(const Json& value) {
  return value.is_null() || (value.is_string() && value.get_ref<const std::string&>().empty());
}

std::optional<std::string> as_id(const Json& value) {
  if (!value.is_string() && !value.is_number_integer()) return std::nullopt;
  return serialize(value);
}

Json error_object(const Fault& fault) {
  Json error{{"code", static_cast<int>(fault.code)}, {"message", fault.what()}};
  if (!fault.data.empty()) error["data"] = Json::parse(fault.data);
  return error;
}

std::string result_message(std::string_view id, const Json& result) {
  return envelope(id, "result", serialize(result));
}

std::string error_message(const std::optional<std::string>& id, const Fault& fault) {
  return envelope(id, "error", serialize(error_object(fault)));
}

std::string request_message(const std::optional<std::string>& id, std::string_view method,
                            const Json& params) {
  return envelope(id, "method", serialize(method) + R"(,"params":)" + serialize(params));
}

}  // namespace mcp
