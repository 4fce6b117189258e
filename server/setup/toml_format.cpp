// Edits are made in the text itself, and each is then checked against what the file should mean.

#include <algorithm>
#include <functional>
#include <span>
#include <stdexcept>

#include "base/strings.hpp"
#include "server/setup/format.hpp"
#include "server/setup/toml_text.hpp"

namespace server::setup {
namespace {

using ItemKind = TomlItem::Kind;

bool leads_to(const Keys& start, const Keys& keys) {
  return start.size() <= keys.size() && std::equal(start.begin(), start.end(), keys.begin());
}

std::optional<TomlItem> find_toml_pair(const std::string& text, const Keys& keys) {
  for (const auto& item : toml_items(text)) {
    if (item.kind != ItemKind::header && item.keys == keys) return item;
  }
  return std::nullopt;
}

/// The pair goes after its table's last one, and is written in the same way as that.
std::string add_toml_pair(std::string text, const Keys& keys, const std::string& spelling) {
  const auto newline = line_ending(text);
  const Keys table(keys.begin(), keys.end() - 1);
  const auto pair = [&](std::size_t implied) {
    return base::join(std::span(keys).subspan(implied), ".") + " = " + spelling;
  };
  const auto items = toml_items(text);
  const auto last = [&](auto holds) { return std::find_if(items.rbegin(), items.rend(), holds); };

  const auto around = last([&](const TomlItem& item) {
    return item.kind != ItemKind::header && leads_to(item.keys, table) && text[item.value] == '{';
  });
  if (around != items.rend()) {
    const auto implied = around->keys.size();
    const auto member = last([&](const TomlItem& item) {
      return item.kind == ItemKind::member && item.implied == implied && leads_to(around->keys, item.keys);
    });
    return member == items.rend() ? text.insert(around->value_end - 1, pair(implied))
                                  : text.insert(member->value_end, ", " + pair(implied));
  }
  const auto sibling =
      last([&](const TomlItem& item) { return item.implied <= table.size() && leads_to(table, item.keys); });
  if (sibling != items.rend()) return text.insert(sibling->to, pair(sibling->implied) + newline);
  if (table.empty()) return text.insert(items.empty() ? text.size() : items.front().from, pair(0) + newline);
  if (!base::without_bom(text).empty()) text += newline;
  return text + "[" + base::join(table, ".") + "]" + newline + pair(table.size()) + newline;
}

std::string erase_toml_items(std::string text, const Keys& keys) {
  const auto newline = line_ending(text);
  for (;;) {
    const auto items = toml_items(text);
    // The last one goes first, so that no pair is ever left under another table's header.
    const auto found = std::find_if(items.rbegin(), items.rend(),
                                    [&](const auto& item) { return leads_to(keys, item.keys); });
    if (found == items.rend()) return text;
    auto from = found->from;
    if (found->kind == ItemKind::header &&
        std::string_view(text).substr(0, from).ends_with(newline + newline))
      from -= newline.size();
    text.erase(from, found->to - from);
  }
}

/// What the text means apart from one value. A table that only leads to that value comes and goes with it.
Value toml_apart_from(Value table, std::span<const std::string> keys) {
  if (!table.contains(keys.front())) return table;
  Value& inner = table[keys.front()];
  if (keys.size() > 1) inner = toml_apart_from(std::move(inner), keys.subspan(1));
  if (keys.size() == 1 || inner == Value::object()) table.erase(keys.front());
  return table;
}

/// `edit` gets a text whose last line has its ending.
std::string checked_toml_edit(const std::string& text, const Keys& keys, const Value& wanted,
                              const std::function<std::string(std::string)>& edit) {
  const Value rest = toml_apart_from(parse_toml(text), keys);
  const auto newline = line_ending(text);
  const bool line_is_open = !base::without_bom(text).empty() && !text.ends_with('\n');
  try {
    auto edited = edit(line_is_open ? text + newline : text);
    if (line_is_open && edited.ends_with(newline)) edited.resize(edited.size() - newline.size());
    const Value meant = parse_toml(edited);
    if (value_at(meant, keys) == wanted && toml_apart_from(meant, keys) == rest) return edited;
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the cause is the one below.
  }
  throw std::runtime_error(base::join(keys, ".") + " is not a plain value in a table");
}

}  // namespace

Value TomlFormat::get(const std::string& text, const Keys& keys) const {
  return value_at(parse_toml(text), keys);
}

std::optional<std::string> TomlFormat::spelling(const std::string& text, const Keys& keys) const {
  if (get(text, keys).is_null()) return std::nullopt;
  const auto pair = find_toml_pair(text, keys);
  if (!pair) throw std::runtime_error(base::join(keys, ".") + " is written as a table, not as one value");
  return text.substr(pair->value, pair->value_end - pair->value);
}

std::string TomlFormat::set(const std::string& text, const Keys& keys, const std::string& spelling) const {
  return checked_toml_edit(text, keys, get("value = " + spelling, {"value"}), [&](std::string edited) {
    const auto pair = find_toml_pair(edited, keys);
    if (!pair) return add_toml_pair(std::move(edited), keys, spelling);
    return edited.replace(pair->value, pair->value_end - pair->value, spelling);
  });
}

std::string TomlFormat::erase(const std::string& text, const Keys& keys) const {
  return checked_toml_edit(text, keys, {},
                           [&](std::string edited) { return erase_toml_items(std::move(edited), keys); });
}

bool TomlFormat::is_fragile(const std::string& /*text*/) const {
  return false;
}

}  // namespace server::setup
