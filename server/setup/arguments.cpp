#include "server/setup/arguments.hpp"

#include <algorithm>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "server/options/arguments.hpp"
#include "server/options/table.hpp"

namespace server::setup {
namespace {

/// An option that this version does not know is taken for a flag.
Option option_named(const std::string& name) {
  Options unused;
  const auto table = option_table(unused);
  const auto found = std::ranges::find(table, name, &Option::name);
  Option option{};
  option.name = name;
  if (found != table.end()) option.type = found->type;
  return option;
}

}  // namespace

std::optional<std::string> option_in(const Words& args, const Value& variables, const std::string& name) {
  std::optional<std::string> value;
  for (const auto& text : strings_in(value_at(variables, {variable_of_option(name)}))) {
    if (!text.empty()) value = text;
  }
  for (const auto& given : split_arguments(args)) {
    if (given.name == name) value = given.value;
  }
  if (name == "isolate" && option_in(args, variables, "allow-host")) return "";
  if (!value || !option_named(name).type.empty()) return value;
  return base::among(base::lower_case(*value), "0 false no off") ? std::nullopt
                                                                 : std::optional<std::string>("");
}

Words without_option(const Words& args, const std::string& name) {
  Words rest;
  for (const auto& given : split_arguments(args)) {
    if (given.name != name) rest.insert(rest.end(), given.words.begin(), given.words.end());
  }
  return rest;
}

Words with_options(const Words& args, const Words& added) {
  const auto newer = split_arguments(added);
  Words all;
  for (const auto& old : split_arguments(args)) {
    const auto replaces_it = [&old](const Argument& given) {
      return given.name == old.name && (!given.is_repeatable || given.value == old.value);
    };
    if (std::ranges::none_of(newer, replaces_it)) all.insert(all.end(), old.words.begin(), old.words.end());
  }
  all.insert(all.end(), added.begin(), added.end());
  return all;
}

Words option_names(const Words& args) {
  Words names;
  for (const auto& given : split_arguments(args)) names.push_back(given.name);
  return names;
}

std::string variable_of_option(const std::string& name) {
  return option_named(name).variable();
}

std::string as_typed(const Words& words) {
  Words typed(words.size());
  std::ranges::transform(words, typed.begin(), base::shell_word);
  // PowerShell reads the same quotes, but doubles one that stands inside them.
  if (base::on_windows) return base::replace_all(base::join(typed, " "), R"('\'')", "''");
  return base::join(typed, " ");
}

}  // namespace server::setup
