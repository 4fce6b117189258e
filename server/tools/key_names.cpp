#include "server/tools/key_names.hpp"

#include <utility>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "protocol/arguments.hpp"

namespace server {

using shell_registry::Key;

std::optional<std::string> text_in(std::string_view key_name) {
  if (base::lower_case(key_name.substr(0, text_prefix.size())) != base::lower_case(text_prefix))
    return std::nullopt;
  return std::string(key_name.substr(text_prefix.size()));
}

Key key_named(const std::string& name) {
  if (const auto text = text_in(name)) {
    if (text->empty()) throw mcp::BadArgument("keys has \"Type:\" with no text after it.");
    return {.normal = *text, .application = *text};
  }
  if (auto key = Key::parse(name)) return std::move(*key);
  throw mcp::BadArgument("keys has the unknown key " + base::in_quotes(name) + ". Valid keys: " +
                         std::string(Key::names()) + ". Text goes in input, or here as Type:TEXT.");
}

}  // namespace server
