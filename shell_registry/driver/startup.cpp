#include "shell_registry/driver/startup.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <vector>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

std::vector<std::string_view> path_entries(std::string_view path, char separator) {
  std::vector<std::string_view> entries;
  for (const auto entry : std::views::split(path, separator))
    entries.emplace_back(entry.begin(), entry.end());
  return entries;
}

constexpr std::string_view system_folders = "/usr/bin /bin /usr/sbin /sbin";
constexpr std::string_view local_folders = "/usr/local/bin /usr/local/sbin";

using PathEntries = std::vector<std::string_view>;

/// Puts back the inherited entries that `path` has lost. Those that came before every surviving entry go in
/// front of the survivors again, and the others go last.
void restore_lost_entries(PathEntries& path, const PathEntries& inherited) {
  const auto kept = [&](std::string_view entry) { return std::ranges::count(path, entry) > 0; };
  const auto first_kept = std::ranges::find_if(inherited, kept);
  auto front = std::ranges::find_first_of(path, inherited) - path.begin();
  for (auto entry = inherited.begin(); entry != inherited.end(); ++entry) {
    if (!kept(*entry)) path.insert(entry < first_kept ? path.begin() + front++ : path.end(), *entry);
  }
}

/// Moves an inherited entry forward again if a system folder has overtaken it, as when /etc/profile puts
/// /usr/bin before a virtualenv. It goes before all that it used to precede.
void restore_leading_entries(PathEntries& path, const PathEntries& inherited) {
  const auto is_system = [](std::string_view entry) { return base::among(entry, system_folders); };
  const auto first_system = std::ranges::find_if(inherited, is_system);
  if (first_system == inherited.end()) return;
  for (auto entry = inherited.begin(); entry != first_system; ++entry) {
    const auto inherited_at = [&](std::string_view other) { return std::ranges::find(inherited, other); };
    const auto overtakes = [&](std::string_view other) {
      return is_system(other) || (base::among(other, local_folders) && !base::among(*entry, local_folders) &&
                                  inherited_at(other) > entry);
    };
    const auto place = std::ranges::find(path, *entry);
    if (inherited_at(*entry) != entry || std::none_of(path.begin(), place, overtakes)) continue;
    const auto first_behind = std::find_if(path.begin(), place, [&](std::string_view other) {
      return overtakes(other) || (inherited_at(other) > entry && inherited_at(other) != inherited.end());
    });
    std::rotate(first_behind, place, place + 1);
  }
}

}  // namespace

Variables fixed_variables(const SystemTools& tools) {
  Variables variables{{"TERM", "xterm-256color"}, {"SHELL_REGISTRY", "1"}, {"GIT_MERGE_AUTOEDIT", "no"}};
  // These programs take "cat" to mean no pager, even where there is no such program.
  for (const char* name : {"GIT_PAGER", "GH_PAGER", "SYSTEMD_PAGER"}) variables[name] = "cat";
  for (const char* name : {"PAGER", "MANPAGER", "AWS_PAGER", "BAT_PAGER", "PSQL_PAGER"})
    variables[name] = tools.pager;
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
                .sandbox = spec.sandbox,
                .workspace = spec.workspace,
                .client_sandbox = spec.client_sandbox,
                .launcher_environment = spec.inherited,
                .terminal_input = spec.dialect->needs_terminal_input(),
                .heeds_alerts = spec.dialect->heeds_alerts(),
                .grace = spec.grace};
  std::ranges::move(spec.dialect->arguments(spec.program), std::back_inserter(launch.arguments));
  launch.environment.insert(spec.inherited.begin(), spec.inherited.end());
  launch.environment["PWD"] = spec.directory;
  launch.environment[std::string(Dialect::script_variable)] = spec.dialect->script();
  return launch;
}

std::string setup_text(const ShellSpec& spec, std::string_view path, const Variables& of_sandbox) {
  Variables variables = spec.variables;
  variables.insert(of_sandbox.begin(), of_sandbox.end());
  if (const auto inherited = spec.inherited.find("PATH"); inherited != spec.inherited.end())
    variables.insert(*inherited);
  variables["PATH"] = merge_path(path, variables["PATH"], spec.dialect->path_separator());
  if (variables["PATH"] == path) variables.erase("PATH");

  std::string text = spec.bash_habits ? spec.dialect->take_bash_habits() : "";
  for (const auto& [name, value] : variables) text += spec.dialect->set_variable(name, value);
  return spec.directory.empty() ? text : text + spec.dialect->change_directory(spec.directory);
}

std::string merge_path(std::string_view current, std::string_view inherited, char separator) {
  auto merged = path_entries(current, separator);
  const auto wanted = path_entries(inherited, separator);
  restore_lost_entries(merged, wanted);
  restore_leading_entries(merged, wanted);
  return base::join(merged, {&separator, 1});
}

}  // namespace shell_registry
