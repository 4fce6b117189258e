#include "server/setup/json_text.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "server/setup/format.hpp"

namespace server::setup {
namespace {

constexpr std::string_view json_space = " \t\r\n";
constexpr auto nowhere = std::string::npos;

std::size_t end_of_json_string(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

/// Returns `start` if no comment starts there.
std::size_t end_of_json_comment(std::string_view text, std::size_t start) {
  const auto opening = text.substr(start, 2);
  if (opening == "//") return std::min(text.find_first_of("\r\n", start), text.size());
  if (opening != "/*") return start;
  const auto closing = text.find("*/", start + 2);
  if (closing == nowhere) throw std::runtime_error("a comment is never closed");
  return closing + 2;
}

std::string blank_comments(std::string text) {
  std::fill_n(text.begin(), text.size() - base::without_bom(text).size(), ' ');
  for (std::size_t at = 0; at < text.size();) {
    const auto comment_end = end_of_json_comment(text, at);
    if (comment_end == at) at = text[at] == '"' ? end_of_json_string(text, at) : at + 1;
    for (; at < comment_end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
  }
  return text;
}

std::string blank_trailing_commas(std::string text) {
  for (std::size_t at = 1; at < text.size(); at = text[at] == '"' ? end_of_json_string(text, at) : at + 1) {
    if (text[at] != ',') continue;
    const auto before = text.find_last_not_of(json_space, at - 1);
    const auto after = text.find_first_not_of(json_space, at + 1);
    if (before == nowhere || after == nowhere || text[before] == '{' || text[before] == '[') continue;
    if (text[after] == '}' || text[after] == ']') text[at] = ' ';
  }
  return text;
}

}  // namespace

JsonText::JsonText(std::string text) : text_(std::move(text)) {
  replace(0, 0, "");
  if (next_token(0) == nowhere) {
    const auto newline = line_ending(text_);
    const bool line_is_open = !base::without_bom(text_).empty() && !text_.ends_with('\n');
    replace(text_.size(), text_.size(), (line_is_open ? newline : "") + "{}" + newline);
  }
  try {
    if (!nlohmann::json::parse(strict_).is_object()) throw std::runtime_error("it is not a JSON object");
  } catch (const nlohmann::json::parse_error& error) {
    // The library's message would quote the file, which may hold secrets.
    const auto line = 1 + std::ranges::count(std::string_view(text_).substr(0, error.byte - 1), '\n');
    throw std::runtime_error("invalid JSON at line " + std::to_string(line));
  }
}

std::optional<std::string_view> JsonText::get(const Path& path) const {
  const auto member = locate(path);
  if (!member) return std::nullopt;
  return std::string_view(strict_).substr(member->value, member->end - member->value);
}

std::optional<std::string> JsonText::spelling(const Path& path) const {
  const auto member = locate(path);
  if (!member) return std::nullopt;
  return text_.substr(member->value, member->end - member->value);
}

void JsonText::set(const Path& path, const std::string& value) {
  if (const auto member = locate(path)) return replace(member->value, member->end, value);
  const Path parent(path.begin(), path.end() - 1);
  if (!locate(parent)) set(parent, "{}");
  append(*locate(parent), literal(path.back()) + ": " + value);
}

void JsonText::erase(const Path& path) {
  while (const auto member = locate(path)) {
    const auto before = tokens_.find_last_not_of(json_space, member->key - 1);
    const auto after = next_token(member->end);
    const bool comma_follows = tokens_[after] == ',';
    if (comma_follows) replace(after, after + 1, "");
    // If nothing else is on the member's lines, they go too.
    auto from = member->key;
    const auto previous = text_.find_last_not_of(" \t", from - 1);
    const char next = text_[text_.find_first_not_of(" \t", member->end)];
    if (text_[previous] == '\n' && (next == '\r' || next == '\n'))
      from = text_[previous - 1] == '\r' ? previous - 1 : previous;
    replace(from, member->end, "");
    if (!comma_follows && tokens_[before] == ',') replace(before, before + 1, "");
  }
}

std::size_t JsonText::next_token(std::size_t from) const {
  return tokens_.find_first_not_of(json_space, from);
}

std::size_t JsonText::end_of_value(std::size_t start) const {
  if (std::string_view("\"{[").find(tokens_[start]) == nowhere)
    return tokens_.find_first_of(",} \t\r\n", start);
  std::size_t at = start;
  std::size_t depth = 0;
  do {
    const char byte = tokens_[at];
    if (byte == '{' || byte == '[') ++depth;
    if (byte == '}' || byte == ']') --depth;
    at = byte == '"' ? end_of_json_string(tokens_, at) : at + 1;
  } while (depth > 0);
  return at;
}

std::vector<JsonText::Member> JsonText::members(const Member& object) const {
  if (tokens_[object.value] != '{') {
    throw std::runtime_error(text_.substr(object.key, end_of_value(object.key) - object.key) +
                             " is not a JSON object");
  }
  std::vector<Member> all;
  for (auto at = next_token(object.value + 1); tokens_[at] == '"';) {
    const auto colon = next_token(end_of_value(at));
    const auto value = next_token(colon + 1);
    all.push_back({at, value, end_of_value(value)});
    at = next_token(all.back().end);
    if (tokens_[at] == ',') at = next_token(at + 1);
  }
  return all;
}

std::optional<JsonText::Member> JsonText::locate(const Path& path) const {
  const auto top = next_token(0);
  Member reached{top, top, end_of_value(top)};
  for (const auto& key : path) {
    const auto all = members(reached);
    const auto found = std::find_if(all.rbegin(), all.rend(), [&](const Member& member) {
      return nlohmann::json::parse(text_.substr(member.key, end_of_value(member.key) - member.key)) == key;
    });
    if (found == all.rend()) return std::nullopt;
    reached = *found;
  }
  return reached;
}

std::string JsonText::indentation_at(std::size_t offset) const {
  const auto line = text_.rfind('\n', offset) + 1;
  return text_.substr(line, text_.find_first_not_of(" \t", line) - line);
}

void JsonText::append(const Member& object, const std::string& member) {
  const auto newline = line_ending(text_);
  const auto siblings = members(object);
  const auto top_level = members(*locate({}));
  const auto step = top_level.empty() ? "" : indentation_at(top_level.front().key);
  const auto outer = indentation_at(object.value);
  auto inner = siblings.empty() ? outer : indentation_at(siblings.back().key);
  if (inner == outer) inner += step.empty() ? "  " : step;

  // The new member goes after any comment, so that the comment stays beside what it describes.
  const auto closing = object.end - 1;
  const auto place = text_.find_last_not_of(json_space, closing - 1) + 1;
  const bool trailing_comma = !siblings.empty() && tokens_[next_token(siblings.back().end)] == ',';
  const bool closes_on_own_line = text_.find('\n', place) < closing;
  replace(
      place, place,
      newline + inner + member + (trailing_comma ? "," : "") + (closes_on_own_line ? "" : newline + outer));
  if (!siblings.empty() && !trailing_comma) replace(siblings.back().end, siblings.back().end, ",");
}

void JsonText::replace(std::size_t from, std::size_t to, const std::string& replacement) {
  text_.replace(from, to - from, replacement);
  tokens_ = blank_comments(text_);
  strict_ = blank_trailing_commas(tokens_);
}

}  // namespace server::setup
