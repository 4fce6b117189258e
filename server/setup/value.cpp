#include "server/setup/value.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/strings.hpp"

namespace server::setup {

const Value& value_at(const Value& top, const Keys& keys) {
  static const Value none;
  const Value* reached = &top;
  for (const auto& key : keys) {
    if (!reached->contains(key)) return none;
    reached = &reached->at(key);
  }
  return *reached;
}

Words strings_in(const Value& value) {
  Words strings;
  for (const auto& item : value) {
    if (item.is_string()) strings.push_back(item);
  }
  return strings;
}

Words keys_of(const Value& value) {
  Words keys;
  if (!value.is_object()) return keys;
  for (const auto& member : value.items()) keys.push_back(member.key());
  return keys;
}

bool has_word(const Words& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

bool matches_any(const Words& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return base::matches_glob(base::lower_case(pattern), base::lower_case(name));
  });
}

}  // namespace server::setup
