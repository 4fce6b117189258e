#include <nlohmann/json.hpp>

#include "server/setup/format.hpp"
#include "server/setup/json_text.hpp"

namespace server::setup {
namespace {

template <class Value>
Value json_field(const JsonText& json, const JsonText::Path& path) {
  const auto text = json.get(path);
  try {
    return text ? nlohmann::json::parse(*text).get<Value>() : Value{};
  } catch (const nlohmann::json::type_error&) {
    return {};
  }
}

}  // namespace

std::optional<Entry> JsonFormat::find(const std::string& text) const {
  const JsonText json(text);
  if (!json.get({section_, entry_name})) return std::nullopt;
  return Entry{json_field<std::string>(json, {section_, entry_name, "command"}),
               json_field<std::vector<std::string>>(json, {section_, entry_name, "args"})};
}

std::string JsonFormat::with(const std::string& text, const Entry& entry) const {
  JsonText json(text);
  if (type_ == Type::stated) json.set({section_, entry_name, "type"}, literal("stdio"));
  json.set({section_, entry_name, "command"}, literal(entry.command));
  json.set({section_, entry_name, "args"}, literal(entry.args));
  return json.text();
}

std::string JsonFormat::without(const std::string& text) const {
  JsonText json(text);
  json.erase({section_, entry_name});
  return json.text();
}

bool JsonFormat::is_fragile(const std::string& text) const {
  return !text.empty() && !nlohmann::json::accept(text);
}

}  // namespace server::setup
