#include "shell_registry/driver/startup.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <vector>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

std::vector<std::string_view> path_entries(std::string_view path) {
  std::vector<std::string_view> entries;
  for (const auto entry : std::views::split(path, ':')) entries.emplace_back(entry.begin(), entry.end());
  return entries;
}

}  // namespace

Variables fixed_variables() {
  Variables variables{{"TERM", "xterm-256color"}, {"SHELL_REGISTRY", "1"}};
  for (const char* pager : {"PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER", "SYSTEMD_PAGER", "AWS_PAGER",
                            "BAT_PAGER", "PSQL_PAGER"}) {
    variables[pager] = "cat";
  }
  return variables;
}

Launch launch_for(const ShellSpec& spec, bool load_rc) {
  Launch launch{.shell_id = spec.id,
                .shell_type = std::string(spec.dialect->name()),
                .program = spec.program,
                .arguments = spec.dialect->startup_arguments(load_rc),
                .environment = spec.variables,
                .directory = spec.directory,
                .size = spec.size,
                .writable = spec.writable,
                .isolation = spec.isolation,
                .terminal_input = spec.dialect->needs_terminal_input(),
                .heeds_alerts = spec.dialect->heeds_alerts()};
  std::ranges::move(spec.dialect->arguments(spec.program), std::back_inserter(launch.arguments));
  launch.environment.insert(spec.inherited.begin(), spec.inherited.end());
  launch.environment["PWD"] = spec.directory;
  launch.environment[std::string(Dialect::script_variable)] = spec.dialect->script();
  return launch;
}

std::string setup_text(const ShellSpec& spec, std::string_view path) {
  Variables variables = spec.variables;
  if (const auto inherited = spec.inherited.find("PATH"); inherited != spec.inherited.end())
    variables.insert(*inherited);
  variables["PATH"] = merge_path(path, variables["PATH"]);
  if (variables["PATH"] == path) variables.erase("PATH");

  std::string text = spec.bash_habits ? spec.dialect->take_bash_habits() : "";
  for (const auto& [name, value] : variables) text += spec.dialect->set_variable(name, value);
  return spec.directory.empty() ? text : text + spec.dialect->change_directory(spec.directory);
}

std::string merge_path(std::string_view current, std::string_view inherited) {
  auto merged = path_entries(current);
  const auto wanted = path_entries(inherited);
  const auto kept = [&](std::string_view entry) { return std::ranges::count(merged, entry) > 0; };

  const auto first_kept = std::ranges::find_if(wanted, kept);
  auto front = std::ranges::find_first_of(merged, wanted) - merged.begin();
  for (auto entry = wanted.begin(); entry != wanted.end(); ++entry) {
    if (kept(*entry)) continue;
    merged.insert(entry < first_kept ? merged.begin() + front++ : merged.end(), *entry);
  }

  return base::join(merged, ":");
}

}  // namespace shell_registry
