#include "shell_registry/core/shell_spec.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "shell_registry/secrets/names.hpp"
#include "shell_registry/secrets/redactor.hpp"

namespace shell_registry {
namespace {

using Fault = error::BadRequest::Fault;

/// macOS has had C.UTF-8 only since version 15.
std::string neutral_locale(const Machine& machine) {
  return !machine.has_locale("C.UTF-8") && machine.has_locale("en_US.UTF-8") ? "en_US.UTF-8" : "C.UTF-8";
}

/// `locale` is LANGUAGE_TERRITORY.ENCODING@MODIFIER, or a part of that.
std::string utf8_locale(const std::string& locale, const Machine& machine) {
  if (locale == "C.UTF-8") return neutral_locale(machine);
  if (base::contains_any(base::lower_case(locale), {"utf-8", "utf8"})) return locale;
  const std::string equal = locale.substr(0, locale.find_first_of(".@")) + ".UTF-8";
  const std::string modifier = locale.substr(std::min(locale.find('@'), locale.size()));
  if (machine.has_locale(equal + modifier)) return equal + modifier;
  return machine.has_locale(equal) ? equal : neutral_locale(machine);
}

using FindShell = std::function<std::optional<ShellProgram>(const std::string& name)>;

std::string default_shell(const Machine& machine, const Variables& environment, const FindShell& find) {
  if (const auto login = environment.find("SHELL"); login != environment.end()) {
    const Dialect* dialect = find(login->second).value_or(ShellProgram{}).dialect;
    if (dialect != nullptr && dialect->resembles_bash()) return login->second;
  }
  const auto names = machine.default_shells();
  return *std::find_if(names.begin(), names.end() - 1, find);
}

/// What to try if the shell turns out to be too old: other shells, unless somebody has `chosen` this one, and
/// then the same program in another dialect.
std::vector<ShellProgram> fallbacks_for(const ShellProgram& first, bool chosen, const FindShell& find) {
  std::vector<ShellProgram> fallbacks;
  const auto add_other_dialect = [&](const ShellProgram& program) {
    if (const Dialect* other = program.dialect->when_too_old(program.path))
      fallbacks.push_back({program.path, other});
  };
  for (const std::string& name : chosen ? std::vector<std::string>() : first.dialect->stand_ins()) {
    const auto other = find(name);
    if (!other || other->dialect == nullptr || other->path == first.path) continue;
    fallbacks.push_back(*other);
    add_other_dialect(*other);
  }
  add_other_dialect(first);
  return fallbacks;
}

/// Removes the variables that redaction would hide a part of, and those whose names surely mean a secret.
void withhold_credentials(Variables& variables, const Isolation& isolation) {
  Secrets secrets;
  std::erase_if(variables, [&](const auto& variable) {
    const auto& [name, value] = variable;
    // Keep the proxy variables even if they hold a password, or the network that has been allowed could not
    // be reached.
    if (isolation.allow_network && base::among(base::lower_case(name), "http_proxy https_proxy all_proxy"))
      return false;
    const std::string line = std::string(name).append("=").append(value);
    return (telling_of(name) == Telling::surely && !value.starts_with('/')) ||
           redacted(secrets, line) != line;
  });
}

bool is_terminal_size(Size size) {
  return size.cols >= 1 && size.cols <= max_terminal_size.cols && size.rows >= 1 &&
         size.rows <= max_terminal_size.rows;
}

/// On Windows, `Path` must replace the `PATH` that the shell would have, be that an inherited or a fixed
/// variable.
std::string known_spelling(const std::string& name, const ShellSpec& spec, const Machine& machine) {
  const std::string as_inherited = machine.variable_named(name, spec.inherited);
  return machine.variable_named(as_inherited, spec.variables);
}

std::optional<Error> add_variable(const std::string& entry, Variables& variables) {
  const std::string name = entry.substr(0, entry.find('='));
  if (name == entry || !base::is_variable_name(name))
    return error::BadRequest{Fault::malformed_variable, name};
  if (entry.find('\0') != std::string::npos) return error::BadRequest{Fault::nul_in_variable, name};
  if (entry.size() > error::BadRequest::max_variable_bytes)
    return error::BadRequest{Fault::long_variable, name};
  variables[name] = entry.substr(name.size() + 1);
  return std::nullopt;
}

}  // namespace

Variables inherited_variables(const ClientScope& client) {
  const Machine& machine = client.machine;
  Variables variables = client.environment();
  // These describe the terminal, the prompt and the command of whoever started us.
  for (const char* name : {"COLUMNS", "LINES", "PROMPT_COMMAND", "PS0", "PS1", "TMOUT", "_"})
    variables.erase(name);
  // With this, macOS's start-up files restore a Terminal.app tab's session, and print as they save it at
  // exit.
  variables.erase("TERM_SESSION_ID");
  if (const auto& sandbox = client.config.sandbox; sandbox && sandbox->isolation)
    withhold_credentials(variables, *sandbox->isolation);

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

Outcome<ShellSpec> make_shell_spec(const std::string& id, const OpenRequest& request,
                                   const ClientScope& client) {
  using enum error::NoIntegration::Cause;
  const Config& config = client.config;
  const Machine& machine = client.machine;
  ShellSpec spec{.id = id,
                 .name = request.name.value_or(id),
                 .inherited = inherited_variables(client),
                 .client = client.presence,
                 .variables = fixed_variables(machine.system_tools()),
                 .size = request.size,
                 .load_rc = !request.no_rc.value_or(config.no_rc),
                 .saves_after_hooks = config.secrets != nullptr,
                 .startup_timeout = config.startup_timeout,
                 .grace = config.grace};
  if (!is_terminal_size(spec.size)) return error::BadRequest{Fault::terminal_size};

  const FindShell find = [&](const std::string& name) {
    return machine.find_shell(name, spec.inherited, client.directory());
  };
  const std::string program = request.program.value_or(
      config.shell.empty() ? default_shell(machine, spec.inherited, find) : config.shell);
  const auto found = find(program);
  if (!found) return error::NoIntegration{program, not_found};
  if (found->dialect == nullptr) return error::NoIntegration{program, unsupported};
  spec.program = found->path;
  spec.dialect = found->dialect;
  spec.bash_habits = !request.program && config.shell.empty();
  spec.fallbacks = fallbacks_for(*found, !spec.bash_habits, find);
  if (const auto login = spec.inherited.find("SHELL");
      spec.bash_habits && login != spec.inherited.end() && login->second == program)
    spec.login_shell = found;

  if (request.via) spec.via = {*request.via, request.directory};
  if (request.via && request.via->find('\0') != std::string::npos)
    return error::BadRequest{Fault::nul_in_launcher};
  auto directory = machine.resolve_directory(spec.via ? "." : request.directory.value_or("."),
                                             client.folders().front().string());
  if (auto* error = std::get_if<Error>(&directory)) return std::move(*error);
  spec.directory = std::get<std::string>(directory);

  for (std::string entry : request.environment) {
    const std::string name = entry.substr(0, entry.find('='));
    if (!spec.via) entry.replace(0, name.size(), known_spelling(name, spec, machine));
    if (auto error = add_variable(entry, spec.via ? spec.via->variables : spec.variables))
      return std::move(*error);
    spec.requested.push_back(entry.substr(0, entry.find('=')));
  }
  if (config.sandbox) {
    auto writable = machine.writable_folders(*config.sandbox, client.folders());
    if (auto* error = std::get_if<Error>(&writable)) return std::move(*error);
    spec.writable = std::get<Folders>(std::move(writable));
    spec.sandbox = *config.sandbox;
    spec.workspace = client.folders();
  }
  return spec;
}

}  // namespace shell_registry
