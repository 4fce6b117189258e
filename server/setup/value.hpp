#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace server::setup {

using Words = std::vector<std::string>;
/// The keys that lead from the top of a file to a value.
using Keys = std::vector<std::string>;
/// What a JSON or TOML file says. It keeps the order of JSON's keys, which decides between OpenCode's rules.
using Value = nlohmann::ordered_json;

/// Null if the keys lead nowhere.
const Value& value_at(const Value& top, const Keys& keys);
/// The strings in a list, or a string alone.
Words strings_in(const Value& value);
/// An object's.
Words keys_of(const Value& value);

bool has_word(const Words& words, const std::string& word);
/// Whether a name matches one of these patterns, in which * and ? are wildcards, in any letter case.
bool matches_any(const Words& patterns, const std::string& name);

}  // namespace server::setup
