#include "server/options/joining.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/options/table.hpp"

namespace server {
namespace {

/// One spelling for each place.
std::string resolved_path(const std::filesystem::path& path) {
  std::error_code failure;
  auto resolved = weakly_canonical(path, failure);
  if (failure) resolved = path.lexically_normal();
  return (resolved.has_filename() ? resolved : resolved.parent_path()).string();
}

using Texts = std::set<std::string>;

/// The settings of that scope, such as `--deny 'git push'`. A guard that only repeats the default is left
/// out.
Texts as_typed(const std::vector<Option>& table, const Settings& settings, Scope scope) {
  Texts texts;
  for (const auto& [name, value] : settings) {
    const auto option = std::ranges::find(table, name, &Option::name);
    if (option == table.end() || option->scope != scope ||
        (scope == Scope::must_match && !value.empty() && value == option->by_default))
      continue;
    const std::string spelt =
        option->is_path && std::filesystem::path(value).is_absolute() ? resolved_path(value) : value;
    texts.insert("--" + name + (option->type.empty() ? "" : ' ' + base::shell_word(spelt)));
  }
  return texts;
}

std::string only_in(const Texts& these, const Texts& others) {
  std::vector<std::string> extra;
  std::ranges::set_difference(these, others, std::back_inserter(extra));
  return base::join(extra, " ");
}

}  // namespace

Joining::Joining(const Options& session, const Settings& server) {
  const auto table = option_table(options);
  const Texts guards = as_typed(table, session.settings, Scope::must_match);
  const Texts asked = as_typed(table, server, Scope::must_match);
  only_session = only_in(guards, asked);
  only_server = only_in(asked, guards);

  Settings merged = server;
  Settings in_force = session.settings;
  for (const Option& option : table) {
    if (option.scope == Scope::client) continue;
    if (!in_force.contains(option.name)) in_force.emplace(option.name, option.by_default);
    merged.erase(option.name);
    const auto [first, last] = session.settings.equal_range(option.name);
    merged.insert(first, last);
  }
  overruled = only_in(as_typed(table, server, Scope::shared), as_typed(table, in_force, Scope::shared));
  options = make_options(merged);
  options.registry.secrets = session.registry.secrets;
}

}  // namespace server
