#include "server/setup/format.hpp"

#include <nlohmann/json.hpp>

#include "base/strings.hpp"

namespace server::setup {

std::string literal(const std::string& text) {
  // JSON allows a raw DEL, and TOML does not.
  return base::replace_all(nlohmann::json(text).dump(), "\x7f", "\\u007f");
}

std::string literal(const std::vector<std::string>& texts) {
  std::vector<std::string> items;
  items.reserve(texts.size());
  for (const auto& text : texts) items.push_back(literal(text));
  return "[" + base::join(items) + "]";
}

std::string line_ending(std::string_view text) {
  return text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
}

}  // namespace server::setup
