#include "server/setup/format.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/strings.hpp"

namespace server::setup {
namespace {

std::string as_word(const Value& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// The items of a list, without its brackets, on lines that a person can read.
std::string wrapped_items(const Words& words, const std::string& newline) {
  constexpr std::size_t width = 96;
  std::string items;
  std::size_t line_start = 0;
  for (const auto& word : words) {
    const auto item = literal(word);
    if (!items.empty()) {
      const bool fits = items.size() - line_start + item.size() <= width;
      items += fits ? ", " : "," + newline + "  ";
      if (!fits) line_start = items.size();
    }
    items += item;
  }
  return items;
}

}  // namespace

std::string Format::prepend(const std::string& text, const Keys& keys, const Words& words) const {
  if (words.empty()) return text;
  const Value list = get(text, keys);
  if (!list.is_null() && !list.is_array()) throw std::runtime_error(base::join(keys, ".") + " is not a list");
  auto spelt = list.is_null() ? "[]" : spelling(text, keys).value_or("[]");
  const bool line_ends = spelt[1] == '\r' || spelt[1] == '\n';
  spelt.insert(1, wrapped_items(words, line_ending(text)) + (list.empty() ? "" : line_ends ? "," : ", "));
  return set(text, keys, spelt);
}

Keys Format::in_entry(const Keys& keys) const {
  Keys all{shape_.section, entry_name};
  all.insert(all.end(), keys.begin(), keys.end());
  return all;
}

std::optional<Entry> Format::find(const std::string& text) const {
  const Value fields = get(text, in_entry());
  if (fields.is_null()) return std::nullopt;
  const Value& command = value_at(fields, {"command"});
  Entry entry;
  for (const auto& arg : shape_.one_list ? command : value_at(fields, {"args"}))
    entry.args.push_back(as_word(arg));
  if (!shape_.one_list) {
    if (!command.is_null()) entry.command = as_word(command);
  } else if (!entry.args.empty()) {
    entry.command = entry.args.front();
    entry.args.erase(entry.args.begin());
  }
  return entry;
}

Value Format::other_fields(const std::string& text) const {
  Value fields = get(text, in_entry());
  if (!fields.is_object()) return Value::object();
  for (const char* name : {"type", "command", "args"}) fields.erase(name);
  return fields;
}

std::string Format::with(std::string text, const Entry& entry) const {
  const auto present = find(text);
  if (!shape_.type.empty() && get(text, in_entry({"type"})).is_null())
    text = set(text, in_entry({"type"}), literal(shape_.type));
  if (present == entry) return text;
  if (shape_.one_list) {
    Words words = entry.args;
    words.insert(words.begin(), entry.command);
    return set(text, in_entry({"command"}), literal(words));
  }

  if (!present || present->command != entry.command)
    text = set(text, in_entry({"command"}), literal(entry.command));
  const Keys args = in_entry({"args"});
  const Words old = present.value_or(Entry()).args;
  const auto [new_part, lost_part] =
      std::mismatch(entry.args.rbegin(), entry.args.rend(), old.rbegin(), old.rend());
  if (old.empty() || lost_part != old.rend() || !get(text, args).is_array())
    return set(text, args, literal(entry.args));
  return prepend(text, args, {entry.args.begin(), new_part.base()});
}

std::string literal(const std::string& text) {
  // JSON allows a raw DEL, and TOML does not.
  return base::replace_all(Value(text).dump(), "\x7f", "\\u007f");
}

std::string literal(const Words& texts) {
  Words items;
  items.reserve(texts.size());
  for (const auto& text : texts) items.push_back(literal(text));
  return "[" + base::join(items) + "]";
}

std::string line_ending(std::string_view text) {
  return text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
}

}  // namespace server::setup
