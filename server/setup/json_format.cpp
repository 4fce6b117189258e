#include <stdexcept>

#include "server/setup/format.hpp"
#include "server/setup/json_text.hpp"

namespace server::setup {

Value JsonFormat::get(const std::string& text, const Keys& keys) const {
  const JsonText json(text);
  const auto found = json.get(keys);
  if (!found) return {};
  return Value::parse(*found, [](int depth, Value::parse_event_t /*event*/, const Value& /*parsed*/) {
    // Copying and comparing a value recurse as deep as it is.
    constexpr int max_depth = 200;
    if (depth > max_depth) throw std::runtime_error("it nests over " + std::to_string(max_depth) + " levels");
    return true;
  });
}

std::optional<std::string> JsonFormat::spelling(const std::string& text, const Keys& keys) const {
  return JsonText(text).spelling(keys);
}

std::string JsonFormat::set(const std::string& text, const Keys& keys, const std::string& spelling) const {
  JsonText json(text);
  json.set(keys, spelling);
  return json.text();
}

std::string JsonFormat::erase(const std::string& text, const Keys& keys) const {
  JsonText json(text);
  if (!json.get(keys)) return text;
  json.erase(keys);
  return json.text();
}

bool JsonFormat::is_fragile(const std::string& text) const {
  return !text.empty() && !Value::accept(text);
}

}  // namespace server::setup
