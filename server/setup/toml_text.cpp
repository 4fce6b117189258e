#include "server/setup/toml_text.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include <toml++/toml.h>

#include "base/strings.hpp"

namespace server::setup {
namespace {

Value value_of_toml(const toml::node& node) {
  if (const auto* table = node.as_table()) {
    auto object = Value::object();
    for (const auto& [key, value] : *table) object[std::string(key.str())] = value_of_toml(value);
    return object;
  }
  if (const auto* array = node.as_array()) {
    auto list = Value::array();
    for (const auto& item : *array) list.push_back(value_of_toml(item));
    return list;
  }
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* truth = node.as_boolean()) return truth->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* real = node.as_floating_point(); real != nullptr && std::isfinite(real->get()))
    return real->get();
  // JSON has no dates, infinity or NaN.
  std::ostringstream written;
  written << toml::node_view(node);
  return written.str();
}

/// `outer`, followed by the keys of a statement that stands alone.
Keys with_keys_of(Keys outer, const std::string& statement) {
  const Value top = parse_toml(statement);
  const Value* reached = &top;
  for (; reached->is_object() && !reached->empty(); reached = &reached->front())
    outer.push_back(reached->begin().key());
  if (reached->is_array()) outer.emplace_back("[]");
  return outer;
}

class TomlScanner {
 public:
  explicit TomlScanner(std::string_view text) : text_(text) {}

  std::vector<TomlItem> scan() && {
    Keys table;
    for (auto line = text_.size() - base::without_bom(text_).size(); line < text_.size();) {
      const auto end = std::min(find_outside(line, "\n") + 1, text_.size());
      const auto content = base::trim(text_.substr(line, end - line));
      if (content.starts_with('[')) {
        table = with_keys_of({}, std::string(content));
        items_.push_back({TomlItem::Kind::header, table, table.size(), line, end});
      } else if (!content.empty() && !content.starts_with('#')) {
        items_[add_pair(TomlItem::Kind::line, table, line)].to = end;
      }
      line = end;
    }
    return std::move(items_);
  }

 private:
  [[nodiscard]] std::size_t end_of_string(std::size_t start) const {
    const char quote = text_[start];
    const std::string triple(3, quote);
    const std::string delimiter = text_.substr(start, 3) == triple ? triple : std::string(1, quote);
    std::size_t at = start + delimiter.size();
    while (at < text_.size() && !text_.substr(at).starts_with(delimiter))
      at += quote == '"' && text_[at] == '\\' ? 2 : 1;
    // A multi-line string may end with quotes of its own.
    return std::min(delimiter == triple ? text_.find_first_not_of(quote, at) : at + 1, text_.size());
  }

  /// The next of these bytes that is outside strings, comments and brackets, or the end of the text.
  [[nodiscard]] std::size_t find_outside(std::size_t at, std::string_view bytes) const {
    for (int depth = 0; at < text_.size();) {
      const char byte = text_[at];
      if (depth == 0 && bytes.find(byte) != std::string_view::npos) break;
      if (byte == '"' || byte == '\'') {
        at = end_of_string(at);
      } else if (byte == '#') {
        at = std::min(text_.find('\n', at), text_.size());
      } else {
        ++at;
        if (byte == '[' || byte == '{') ++depth;
        if (byte == ']' || byte == '}') --depth;
      }
    }
    return at;
  }

  /// Returns the pair's place in `items_`.
  std::size_t add_pair(TomlItem::Kind kind, const Keys& table, std::size_t start) {
    const auto equals = find_outside(start, "=");
    const Keys keys = with_keys_of(table, std::string(text_.substr(start, equals - start)) + "= 0");
    const auto value = text_.find_first_not_of(" \t", equals + 1);
    const auto end = text_.find_last_not_of(" \t\r", find_outside(value, "\n#,}") - 1) + 1;
    const auto place = items_.size();
    items_.push_back({kind, keys, table.size(), start, end, value, end});
    if (text_[value] == '{') add_members(keys, value);
    return place;
  }

  /// The next key in an inline table, or its closing brace.
  [[nodiscard]] std::size_t next_member(std::size_t at) const {
    at = text_.find_first_not_of(", \t\r\n", at);
    while (text_[at] == '#') at = text_.find_first_not_of(", \t\r\n", text_.find('\n', at));
    return at;
  }

  void add_members(const Keys& table, std::size_t brace) {
    std::size_t previous_end = 0;
    for (auto at = next_member(brace + 1); text_[at] != '}';) {
      TomlItem& member = items_[add_pair(TomlItem::Kind::member, table, at)];
      at = next_member(member.value_end);
      if (previous_end != 0) {
        member.from = previous_end;
      } else {
        member.to = at;
      }
      previous_end = member.value_end;
    }
  }

  std::string_view text_;
  std::vector<TomlItem> items_;
};

}  // namespace

Value parse_toml(std::string_view text) {
  // toml++ 3.3 recurses once for each part of a dotted key, without a limit.
  constexpr int max_dots = 2000;
  for (auto rest = text; !rest.empty();) {
    if (std::ranges::count(base::take_until(rest, '\n'), '.') > max_dots)
      throw std::runtime_error("a line has over " + std::to_string(max_dots) + " dots");
  }
  try {
    return value_of_toml(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw std::runtime_error("invalid TOML at line " + std::to_string(error.source().begin.line));
  }
}

std::vector<TomlItem> toml_items(std::string_view text) {
  return TomlScanner(text).scan();
}

}  // namespace server::setup
