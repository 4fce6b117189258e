#include "guides/runner/model/keys.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <boost/algorithm/string/replace.hpp>

#include "base/strings.hpp"
#include "guides/runner/format/input_files.hpp"
#include "guides/runner/model/wire.hpp"

namespace guide {

Keys::Keys() {
  for (const auto& [name, wire] : wire_formats()) {
    const char* variable = wire->key_variable();
    char* value = std::getenv(variable);
    if (!value) continue;
    by_variable_[variable] = base::trim(value);
    explicit_bzero(value, std::strlen(value));
    unsetenv(variable);
  }
}

const std::string& Keys::get(const std::string& variable) const {
  const auto found = by_variable_.find(variable);
  if (found == by_variable_.end() || found->second.empty())
    throw Mistake("set " + variable + " to the provider's key");
  if (!std::ranges::all_of(found->second, [](unsigned char c) { return std::isgraph(c) != 0; }))
    throw Mistake(variable + " holds a blank, or a character that no key has");
  return found->second;
}

std::string Keys::redact(std::string text) const {
  // Anything shorter is a stand-in for a local server, such as "none", and would blank out ordinary words.
  constexpr size_t shortest_key = 8;
  for (const auto& [variable, key] : by_variable_)
    if (key.size() >= shortest_key) boost::replace_all(text, key, "[redacted]");
  return text;
}

Json Keys::redact_all(const Json& value) const {
  if (value.is_string()) return redact(value);
  if (!value.is_structured()) return value;
  Json clean = value.is_array() ? Json::array() : Json::object();
  for (const auto& [name, inner] : value.items())
    (value.is_array() ? clean.emplace_back() : clean[redact(name)]) = redact_all(inner);
  return clean;
}

}  // namespace guide
