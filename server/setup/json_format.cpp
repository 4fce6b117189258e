#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "server/setup/format.hpp"
#include "server/setup/json_text.hpp"

namespace server::setup {
namespace {

nlohmann::json json_field(const JsonText& json, const JsonText::Path& path) {
  const auto text = json.get(path);
  return text ? nlohmann::json::parse(*text) : nlohmann::json();
}

std::string json_word(const nlohmann::json& value) {
  if (value.is_string()) return value;
  // Writing out a nested value would recurse as deep as the file likes.
  return value.is_structured() ? std::string(value.type_name()) : value.dump();
}

}  // namespace

std::optional<Entry> JsonFormat::find(const std::string& text) const {
  const JsonText json(text);
  if (!json.get({section_, entry_name})) return std::nullopt;
  const auto command = json_field(json, {section_, entry_name, "command"});
  Entry entry{command.is_null() ? "" : json_word(command), {}};
  for (const auto& arg : json_field(json, {section_, entry_name, "args"}))
    entry.args.push_back(json_word(arg));
  return entry;
}

std::vector<std::string> JsonFormat::other_fields(const std::string& text) const {
  std::vector<std::string> names;
  const auto entry = json_field(JsonText(text), {section_, entry_name});
  for (const auto& field : entry.items()) {
    if (!base::among(field.key(), "type command args")) names.push_back(field.key());
  }
  return names;
}

std::string JsonFormat::with(const std::string& text, const Entry& entry) const {
  const auto present = find(text);
  JsonText json(text);
  if (type_ == Type::stated && !json.get({section_, entry_name, "type"}))
    json.set({section_, entry_name, "type"}, literal("stdio"));
  json.set({section_, entry_name, "command"}, literal(entry.command));
  if (!present || present->args != entry.args) json.set({section_, entry_name, "args"}, literal(entry.args));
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
