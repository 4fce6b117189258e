// toml++ reads values but forgets comments, so edits add and drop whole statements of the text. Each edit is
// then checked against what the file should mean.

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <toml++/toml.h>

#include "base/strings.hpp"
#include "server/setup/format.hpp"

namespace server::setup {
namespace {

constexpr std::string_view toml_section = "mcp_servers";

toml::table parse_toml(std::string_view text) {
  // toml++ 3.3 recurses once for each part of a dotted key, without a limit.
  constexpr int max_dots = 2000;
  for (auto rest = text; !rest.empty();) {
    if (std::ranges::count(base::take_until(rest, '\n'), '.') > max_dots)
      throw std::runtime_error("a line has over " + std::to_string(max_dots) + " dots");
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw std::runtime_error("invalid TOML at line " + std::to_string(error.source().begin.line));
  }
}

std::size_t end_of_toml_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const std::string delimiter = text.substr(start, 3) == triple ? triple : std::string(1, quote);
  std::size_t at = start + delimiter.size();
  while (at < text.size() && !text.substr(at).starts_with(delimiter))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // A multi-line string may end with quotes of its own.
  return std::min(delimiter == triple ? text.find_first_not_of(quote, at) : at + 1, text.size());
}

/// Takes one line off valid TOML, or all the lines of a value that has several.
std::string_view take_toml_statement(std::string_view& text) {
  std::size_t at = 0;
  for (int depth = 0; at < text.size();) {
    const char byte = text[at];
    if (byte == '"' || byte == '\'') {
      at = end_of_toml_string(text, at);
    } else if (byte == '#') {
      at = std::min(text.find('\n', at), text.size());
    } else {
      ++at;
      if (byte == '[' || byte == '{') ++depth;
      if (byte == ']' || byte == '}') --depth;
      if (byte == '\n' && depth == 0) break;
    }
  }
  const auto statement = text.substr(0, at);
  text.remove_prefix(at);
  return statement;
}

struct TomlStatement {
  std::string text;
  bool is_header = false;
  /// What it would put in our entry if it stood alone under its header.
  std::optional<toml::table> in_entry;
};

std::vector<TomlStatement> toml_statements(std::string_view text) {
  auto rest = base::without_bom(text);
  std::vector<TomlStatement> all(1);
  all.front().text = text.substr(0, text.size() - rest.size());
  for (std::string header; !rest.empty();) {
    auto& statement = all.emplace_back();
    statement.text = take_toml_statement(rest);
    const auto content = base::trim(statement.text);
    if (content.empty() || content.starts_with('#')) continue;
    statement.is_header = content.starts_with('[');
    if (statement.is_header) header = statement.text;
    const auto alone = parse_toml(statement.is_header ? header : header + statement.text);
    if (const auto* entry = alone[toml_section][entry_name].as_table()) statement.in_entry = *entry;
  }
  return all;
}

/// What the text means, apart from our entry.
toml::table toml_apart_from_entry(std::string_view text) {
  auto root = parse_toml(text);
  if (auto* servers = root[toml_section].as_table()) {
    servers->erase(entry_name);
    if (servers->empty()) root.erase(toml_section);
  }
  return root;
}

toml::table other_toml_fields(std::string_view text) {
  const auto root = parse_toml(text);
  const auto* entry = root[toml_section][entry_name].as_table();
  auto others = entry != nullptr ? *entry : toml::table();
  others.erase("command");
  others.erase("args");
  return others;
}

std::string toml_word(toml::node_view<const toml::node> value) {
  if (!value || value.is_string()) return value.value_or(std::string());
  std::ostringstream written;
  written << value;
  return written.str();
}

std::string checked_toml_edit(const std::string& before, std::string after,
                              const std::optional<Entry>& wanted) {
  try {
    if (TomlFormat().find(after) == wanted && toml_apart_from_entry(after) == toml_apart_from_entry(before))
      return after;
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the cause is the one below.
  }
  throw std::runtime_error("its servers are not written as tables such as [mcp_servers.NAME]");
}

}  // namespace

std::optional<Entry> TomlFormat::find(const std::string& text) const {
  const auto root = parse_toml(text);
  const auto found = root[toml_section][entry_name];
  if (!found) return std::nullopt;
  Entry entry{toml_word(found["command"]), {}};
  if (const auto* args = found["args"].as_array()) {
    for (const auto& arg : *args) entry.args.push_back(toml_word(toml::node_view(arg)));
  } else if (found["args"]) {
    entry.args = {toml_word(found["args"])};
  }
  return entry;
}

std::vector<std::string> TomlFormat::other_fields(const std::string& text) const {
  std::vector<std::string> names;
  for (const auto& [name, value] : other_toml_fields(text)) names.emplace_back(name.str());
  return names;
}

std::string TomlFormat::with(const std::string& text, const Entry& entry) const {
  const auto newline = line_ending(text);
  const auto command = "command = " + literal(entry.command) + newline;
  const auto fields = command + "args = " + literal(entry.args) + newline;
  const auto present = find(text);
  const bool same_args = present && present->args == entry.args;
  std::string edited;
  const auto end_line = [&] {
    if (!base::without_bom(edited).empty() && !edited.ends_with('\n')) edited += newline;
  };
  bool placed = false;
  for (const auto& [statement, is_header, in_entry] : toml_statements(text)) {
    const bool args_stay = same_args && placed;
    if (in_entry && (in_entry->contains("command") || (in_entry->contains("args") && !args_stay))) continue;
    edited += statement;
    if (!is_header || !in_entry || !in_entry->empty()) continue;
    end_line();
    edited += same_args ? command : fields;
    placed = true;
  }
  if (!placed) {
    end_line();
    if (!base::without_bom(edited).empty()) edited += newline;
    edited += "[" + std::string(toml_section) + "." + entry_name + "]" + newline + fields;
  }
  edited = checked_toml_edit(text, std::move(edited), entry);
  // An inline table went as a whole, so its other fields would be lost.
  if (other_toml_fields(edited) != other_toml_fields(text))
    throw std::runtime_error("its entry " + entry_name + " is an inline table");
  return edited;
}

std::string TomlFormat::without(const std::string& text) const {
  parse_toml(text);
  const auto newline = line_ending(text);
  std::string edited;
  for (const auto& [statement, is_header, in_entry] : toml_statements(text)) {
    if (!in_entry) {
      edited += statement;
    } else if (is_header && edited.ends_with(newline + newline)) {
      edited.resize(edited.size() - newline.size());
    }
  }
  return checked_toml_edit(text, std::move(edited), std::nullopt);
}

bool TomlFormat::is_fragile(const std::string& /*text*/) const {
  return false;
}

}  // namespace server::setup
