#include "shell_registry/core/shell_spec.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

bool is_variable_name(std::string_view name) {
  return !name.empty() && !base::is_digit(name[0]) && std::ranges::all_of(name, base::is_name_part);
}

/// `locale` is LANGUAGE_TERRITORY.ENCODING@MODIFIER, or a part of that.
std::string utf8_locale(const std::string& locale, const Machine& machine) {
  const std::string lower = base::lower_case(locale);
  if (lower.find("utf-8") != std::string::npos || lower.find("utf8") != std::string::npos) return locale;
  const std::string equal = locale.substr(0, locale.find_first_of(".@")) + ".UTF-8";
  const std::string modifier = locale.substr(std::min(locale.find('@'), locale.size()));
  if (machine.has_locale(equal + modifier)) return equal + modifier;
  return machine.has_locale(equal) ? equal : "C.UTF-8";
}

/// With a UTF-8 locale, and without a history file.
Variables inherited_variables(const ClientScope& client) {
  const Machine& machine = client.machine;
  Variables variables = client.environment();
  // These describe the terminal and prompt of whoever started us.
  for (const char* name : {"COLUMNS", "LINES", "PROMPT_COMMAND", "PS0", "PS1", "TMOUT"})
    variables.erase(name);

  const auto is_set = [&](const char* name) { return variables.contains(name) && !variables[name].empty(); };
  if (!is_set("LC_ALL") && !is_set("LC_CTYPE") && !is_set("LANG")) variables["LANG"] = "C.UTF-8";
  for (auto& [name, value] : variables) {
    const auto locales = {"LANG",        "LC_ALL",      "LC_COLLATE", "LC_CTYPE",
                          "LC_MESSAGES", "LC_MONETARY", "LC_NUMERIC", "LC_TIME"};
    if (!value.empty() && std::ranges::count(locales, name) > 0) value = utf8_locale(value, machine);
  }
  if (!is_set("AI_AGENT")) variables["AI_AGENT"] = "shell-registry";
  // Even without start-up files, bash would cut the history file down to its default length.
  variables["HISTFILE"] = "";
  return variables;
}

/// $SHELL if it is bash or zsh, else bash, else sh.
std::string default_shell(const Variables& environment, const ClientScope& client) {
  if (const auto login = environment.find("SHELL"); login != environment.end()) {
    const Dialect* dialect = client.find_shell(login->second).value_or(ShellProgram{}).dialect;
    if (dialect != nullptr && (dialect->name() == "bash" || dialect->name() == "zsh")) return login->second;
  }
  return client.find_shell("bash") ? "bash" : "sh";
}

/// What takes the place of a bash that is too old: other shells if nobody chose it, and itself as a plain sh
/// if that is its name.
std::vector<ShellProgram> fallbacks_for(const ShellProgram& first, bool chosen, const ClientScope& client) {
  std::vector<ShellProgram> fallbacks;
  if (first.dialect->name() != "bash") return fallbacks;
  const auto add_as_sh = [&](const ShellProgram& program) {
    if (program.path.filename() == "sh" && program.dialect->name() == "bash")
      fallbacks.push_back({program.path, dialect_named("sh")});
  };
  if (!chosen) {
    for (const char* name : {"bash", "zsh", "sh"}) {
      const auto other = client.find_shell(name);
      if (!other || other->dialect == nullptr || other->path == first.path) continue;
      fallbacks.push_back(*other);
      add_as_sh(*other);
    }
  }
  add_as_sh(first);
  return fallbacks;
}

std::optional<Error> check_size(Size size) {
  const auto [cols, rows] = max_terminal_size;
  if (size.cols >= 1 && size.cols <= cols && size.rows >= 1 && size.rows <= rows) return std::nullopt;
  return error::Failed{"A terminal has 1 to " + std::to_string(cols) + " cols and 1 to " +
                       std::to_string(rows) + " rows."};
}

std::optional<Error> add_variable(const std::string& entry, Variables& variables) {
  const std::string name = entry.substr(0, entry.find('='));
  if (name == entry || !is_variable_name(name)) {
    return error::Failed{"The env entry \"" + name +
                         "\" is not NAME=value, with a name of letters, digits and _."};
  }
  if (entry.find('\0') != std::string::npos)
    return error::Failed{"The env entry " + name + " contains a NUL byte."};
  variables[name] = entry.substr(name.size() + 1);
  return std::nullopt;
}

}  // namespace

Outcome<ShellSpec> make_shell_spec(const std::string& id, const OpenRequest& request,
                                   const ClientScope& client, const Config& config) {
  const Machine& machine = client.machine;
  ShellSpec spec{.id = id,
                 .name = request.name.value_or(id),
                 .inherited = inherited_variables(client),
                 .variables = fixed_variables(),
                 .size = request.size,
                 .load_rc = !request.no_rc.value_or(config.no_rc),
                 .saves_after_hooks = config.secrets != nullptr,
                 .startup_timeout = config.startup_timeout};
  if (auto error = check_size(spec.size)) return std::move(*error);

  const std::string program =
      request.program.value_or(config.shell.empty() ? default_shell(spec.inherited, client) : config.shell);
  const auto found = client.find_shell(program);
  if (!found) return error::NoIntegration{program, "no such program was found"};
  if (found->dialect == nullptr) return error::NoIntegration{program, "it is not a supported shell"};
  spec.program = found->path;
  spec.dialect = found->dialect;
  spec.bash_habits = !request.program && config.shell.empty();
  spec.fallbacks = fallbacks_for(*found, !spec.bash_habits, client);

  if (request.via) spec.via = {*request.via, request.directory};
  if (request.via && request.via->find('\0') != std::string::npos)
    return error::Failed{"The launcher contains a NUL byte, which no shell can take."};
  auto directory = machine.resolve_directory(spec.via ? "." : request.directory.value_or("."), client.home());
  if (auto* error = std::get_if<Error>(&directory)) return std::move(*error);
  spec.directory = std::get<std::string>(directory);

  for (const std::string& entry : request.environment) {
    if (auto error = add_variable(entry, spec.via ? spec.via->variables : spec.variables))
      return std::move(*error);
    spec.requested.push_back(entry.substr(0, entry.find('=')));
  }
  if (config.sandbox) {
    auto writable = machine.writable_folders(*config.sandbox, client.folders());
    if (auto* error = std::get_if<Error>(&writable)) return std::move(*error);
    spec.writable = std::get<Folders>(std::move(writable));
    spec.isolation = config.sandbox->isolation;
  }
  return spec;
}

}  // namespace shell_registry
