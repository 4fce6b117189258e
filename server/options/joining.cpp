#include "server/options/joining.hpp"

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
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

/// Such as `--deny 'git push'`.
std::set<std::string> as_typed(const Option& option, const Settings& settings) {
  std::set<std::string> texts;
  for (const auto& [name, value] : settings) {
    if (name != option.name ||
        (option.scope == Scope::must_match && !value.empty() && value == option.by_default))
      continue;
    const bool is_path = base::among(option.type, "DIR FILE PATH");
    texts.insert("--" + name +
                 (option.type.empty() ? "" : ' ' + base::shell_word(is_path ? resolved_path(value) : value)));
  }
  return texts;
}

void add_difference(const std::set<std::string>& these, const std::set<std::string>& others,
                    std::string& text) {
  for (const std::string& each : these) {
    if (!others.contains(each)) text.append(text.empty() ? "" : " ").append(each);
  }
}

}  // namespace

Joining::Joining(const Options& session, const Settings& server) {
  Settings merged = server;
  for (const Option& option : option_table(options)) {
    if (option.scope == Scope::client) continue;
    const auto theirs = as_typed(option, session.settings);
    const auto asked = as_typed(option, server);
    if (option.scope == Scope::must_match) {
      add_difference(theirs, asked, only_session);
      add_difference(asked, theirs, only_server);
    } else {
      add_difference(asked, theirs.empty() ? as_typed(option, {{option.name, option.by_default}}) : theirs,
                     overruled);
    }
    merged.erase(option.name);
    const auto [first, last] = session.settings.equal_range(option.name);
    merged.insert(first, last);
  }
  options = make_options(merged);
  options.registry.secrets = session.registry.secrets;
}

}  // namespace server
