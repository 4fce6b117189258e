#include "server/options/arguments.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "server/options/table.hpp"

namespace server {

std::vector<Argument> split_arguments(const std::vector<std::string>& words) {
  Options unused;
  const auto table = option_table(unused);
  std::vector<Argument> arguments;
  for (auto word = words.begin(); word != words.end(); ++word) {
    Argument& argument = arguments.emplace_back(Argument{.words = {*word}});
    if (!word->starts_with("--")) continue;
    std::string_view rest = std::string_view(*word).substr(2);
    argument.name = base::take_until(rest, '=');
    argument.value = rest;
    const auto option = std::ranges::find(table, argument.name, &Option::name);
    argument.is_known = option != table.end();
    argument.is_repeatable = argument.is_known && option->separator != 0;
    const bool lacks_value =
        argument.is_known && !option->type.empty() && word->find('=') == std::string::npos;
    if (lacks_value && word + 1 != words.end()) argument.value = argument.words.emplace_back(*++word);
  }
  return arguments;
}

}  // namespace server
