#include "server/options/table.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <spdlog/fmt/fmt.h>

#include "base/environment.hpp"
#include "base/programs.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "protocol/arguments.hpp"
#include "server/limits.hpp"
#include "server/options/duration.hpp"
#include "server/safety/rules.hpp"
#include "shell_registry/network/host_rules.hpp"

namespace server {
namespace {

using std::filesystem::path;

constexpr const char* an_existing_folder = "an existing directory";

/// Windows has no sandboxes, sessions or password dialog.
constexpr std::string_view options_without_windows =
    "sandbox allow-write allow-socket isolate deny-read allow-host publish host-port allow-network session "
    "linger askpass";

Option flag(const char* name, Scope scope, std::string help, bool& target) {
  const auto store = [&target](const Option& /*self*/, const std::string& /*value*/) {
    target = true;
    return "";
  };
  return {name, scope, "", std::move(help), 0, "", store};
}

Option seconds(const char* name, Scope scope, const char* help, mcp::Duration& target, double least = 0.001) {
  const auto store = [least, &target](const Option& self, const std::string& value) {
    const double number = parse_seconds(value).value_or(-1);
    if (!(number >= least))
      self.reject(value, fmt::format("a time of at least {:g} seconds, such as 15, 500ms or 5m", least));
    target = mcp::from_seconds(number);
    return fmt::format("{:.15g}", number);
  };
  return {name, scope, "TIME", help, 0, base::seconds_text(target), store};
}

template <class Integer>
Option count(const char* name, Scope scope, const char* help, Integer& target, int most, int unit = 1) {
  const auto store = [=, &target](const Option& self, const std::string& value) {
    const int number = base::parse_number<int>(value).value_or(0);
    if (number < 1 || number > most) self.reject(value, fmt::format("a whole number from 1 to {}", most));
    target = static_cast<Integer>(number) * unit;
    return std::to_string(number);
  };
  return {name, scope, "N", help, 0, target == 0 ? "" : std::to_string(target / unit), store};
}

/// `words` are in the order of the enumerators.
template <class Enum>
Option choice(const char* name, Scope scope, const std::string& help, Enum& target,
              std::vector<std::string> words) {
  const auto store = [words, &target](const Option& self, const std::string& value) {
    const auto found = std::ranges::find(words, base::lower_case(base::trim(value)));
    if (found == words.end()) self.reject(value, "one of " + base::join(words));
    target = static_cast<Enum>(found - words.begin());
    return *found;
  };
  return {name, scope, "WORD", help + ": " + base::join(words), 0, words.at(static_cast<std::size_t>(target)),
          store};
}

/// `read` gives nothing for a value that is not what is `expected`. A `target` that is a list makes the
/// option repeatable.
template <class Target>
Option text(Option option, Target& target, const char* expected,
            std::optional<std::string> (*read)(const std::string&)) {
  option.store = [=, &target](const Option& self, const std::string& value) {
    const auto meant = read(value);
    if (!meant) self.reject(value, expected);
    if constexpr (requires { target.emplace_back(*meant); }) {
      target.emplace_back(*meant);
    } else {
      target = *meant;
    }
    return *meant;
  };
  return option;
}

/// A ~ is expanded here, since clients start servers without a shell.
std::optional<std::string> read_program(const std::string& value) {
  return base::expand_home(value);
}

/// The program is looked up here, since a session's process has another directory and PATH than its client.
std::optional<std::string> read_askpass(const std::string& value) {
  const auto program = base::find_program(base::expand_home(value));
  return program ? std::optional(program->string()) : std::nullopt;
}

/// Links stay unresolved, for the sandbox to judge.
std::optional<std::string> read_path(const std::string& value) {
  if (value.empty()) return std::nullopt;
  return std::filesystem::absolute(base::expand_home(value)).string();
}

template <class Target>
Option place(Option option, Target& target, const char* expected, decltype(read_path)* read = read_path) {
  option.is_path = true;
  return text(std::move(option), target, expected, read);
}

Option existing_folders(const char* name, Scope scope, const char* help, std::vector<path>& target) {
  Option option = place({name, scope, "DIR", help, base::path_list_separator}, target, an_existing_folder);
  option.must_exist = true;
  return option;
}

std::optional<std::string> read_name(const std::string& value) {
  return value.empty() ? std::nullopt : std::optional(value);
}

std::optional<std::string> read_command(const std::string& value) {
  return base::trim(value).empty() ? std::nullopt : std::optional(value);
}

std::optional<std::string> read_rule(const std::string& value) {
  return Rule::parse(value) ? std::optional(value) : std::nullopt;
}

/// A relative pattern stays relative, since it applies in each workspace.
std::optional<std::string> read_pattern(const std::string& value) {
  return read_name(base::expand_home(value));
}

std::optional<std::string> read_host_rule(const std::string& value) {
  std::string rule = base::lower_case(base::trim(value));
  // Windows refuses the option, and has none of the proxy's code.
  if constexpr (!base::on_windows) {
    if (shell_registry::network::HostRules().add(rule)) return rule;
  }
  return std::nullopt;
}

Option ports(const char* name, const char* help, std::vector<std::uint16_t>& target) {
  const auto store = [&target](const Option& self, const std::string& value) {
    const auto port = base::parse_number<std::uint16_t>(value).value_or(0);
    if (port == 0) self.reject(value, "a port from 1 to 65535");
    target.push_back(port);
    return std::to_string(port);
  };
  return {name, Scope::must_match, "PORT", help, ',', "", store};
}

void check_confinement(const Options& options) {
  const Options::Confinement& given = options.confinement;
  const auto require = [&](bool holds, std::initializer_list<const char*> names, std::string_view problem) {
    for (const char* name : names) {
      if (!holds && options.settings.contains(name))
        throw std::invalid_argument(fmt::format("--{} {}", name, problem));
    }
  };
  require(given.isolate, {"deny-read", "allow-network", "publish", "host-port"}, "needs --isolate");
  require(given.isolate || given.sandbox, {"allow-write", "allow-socket"}, "needs --sandbox or --isolate");
  require(!given.isolation.allow_network, {"allow-host", "publish", "host-port"},
          "does not go with --allow-network, which opens all of the network");
  const auto& published = given.isolation.published_ports;
  require(std::ranges::find_first_of(published, given.isolation.host_ports) == published.end(), {"publish"},
          "and --host-port can't name the same port");
}

std::optional<shell_registry::Sandbox> make_sandbox(const Options& options) {
  check_confinement(options);
  const Options::Confinement& given = options.confinement;
  if (!given.sandbox && !given.isolate) return std::nullopt;
  shell_registry::Sandbox sandbox{.writable = given.writable, .sockets = given.sockets};
  sandbox.writable.insert(sandbox.writable.end(), options.workspace.begin(), options.workspace.end());
  if (options.record) sandbox.guarded.push_back(*options.record);
  sandbox.guarded.push_back(socket_folder_path());
  if (given.isolate) sandbox.isolation = given.isolation;
  return sandbox;
}

}  // namespace

std::vector<Option> option_table(Options& options) {
  using enum Scope;
  constexpr int mebibyte = 1 << 20;
  constexpr const char* a_rule = "the first words of one command, such as \"git push\"";
  auto& config = options.registry;
  auto& confinement = options.confinement;
  std::vector<Option> table;
  const auto add = [&table](std::string_view subject, std::initializer_list<Option> group) {
    for (const Option& option : group) table.emplace_back(option).subject = subject;
  };
  add("Shells",
      {existing_folders("workspace", client,
                        "A workspace folder; by default the client's roots, else the current directory",
                        options.workspace),
       text({"shell", client, "NAME|PATH",
             base::on_windows
                 ? "The shell to run; by default pwsh, else powershell"
                 : "The shell to run; by default $SHELL if it is bash or zsh, else bash, zsh or sh"},
            config.shell, "a program", read_program),
       flag("no-rc", client, "Start shells without their profile and rc files", config.no_rc),
       text({"via", must_match, "COMMAND", "Open every shell where this command leads, as `ssh host` does"},
            config.via, "a command", read_command),
       count("max-shells", shared, "How many shells may be open", config.max_shells, 1024),
       count("max-memory-mb", must_match, "Stop a command that holds more memory, in MiB",
             config.max_memory_bytes, 100'000'000, mebibyte)});
  add("Time",
      {seconds("timeout", client, "How long a call waits for its command", config.timeout),
       seconds("interactive-timeout", client, "The same for an interactive command, and the wait after input",
               config.interactive_timeout),
       choice("on-timeout", client, "What a timeout does", config.on_timeout, {"interrupt", "continue"}),
       seconds("max-wait", client, "The longest that any call blocks", config.max_wait),
       seconds("grace", shared, "How long a program may take to save before it is killed", config.grace),
       seconds("idle-timeout", shared, "Close a shell left idle this long; 0 for never", config.idle_timeout,
               0),
       seconds("startup-timeout", client, "How long a shell's start-up files may take",
               config.startup_timeout)});
  add("Output",
      {flag("brief", client,
            fmt::format("Give short results, as text alone, for a model; --max-output-chars is then {}",
                        limits::brief_output_chars),
            options.brief),
       count("max-output-chars", client, "How much output a result holds", config.max_output_chars,
             limits::output_chars),
       count("max-spool-mb", shared, "Disk space for each shell's output, in MiB", config.max_spool_bytes,
             1'000'000, mebibyte),
       count("max-total-spool-mb", shared, "Disk space for the output of all cleaned-up shells, in MiB",
             config.max_total_spool_bytes, 1'000'000, mebibyte)});
  add("Approvals",
      {choice("confirm", must_match, "Which commands you must approve", options.confirm,
              {"never", "destructive", "always"}),
       text({"allow", must_match, "RULE",
             "Commands that start with these words need no approval; a destructive one must match in full",
             '\n'},
            options.allow, a_rule, read_rule),
       text({"deny", must_match, "RULE",
             "Refuse commands that have these words, with the options in any order", '\n'},
            options.deny, a_rule, read_rule)});
  add("Secrets",
      {flag("no-redact", must_match, "Show secrets in results, output files, recordings and logs",
            options.no_redact),
       flag("redact", client, "Replace them with placeholders, as by default, even with --no-redact",
            options.redact),
       text({"askpass", client, "PROGRAM",
             "The dialog in which you type a password; by default $SSH_ASKPASS, pinentry or osascript"},
            options.askpass, "an executable file", read_askpass)});
  add("Sandboxes",
      {flag("sandbox", must_match, "Let shells write only in the workspace and a private TMPDIR",
            confinement.sandbox),
       flag("isolate", must_match,
            "As --sandbox, and also without the network, credentials or other processes",
            confinement.isolate),
       existing_folders("allow-write", must_match, "Another folder that sandboxed shells may write in",
                        confinement.writable),
       place({"allow-socket", must_match, "PATH",
              "A Unix socket, or a folder of them, that sandboxed shells may connect to", ':'},
             confinement.sockets, "a path"),
       place({"deny-read", must_match, "PATTERN", "Further files or folders that isolated shells can't read",
              ':'},
             confinement.isolation.unreadable, "a path or a pattern", read_pattern)});
  add("The network of isolated shells",
      {text({"allow-host", must_match, "RULE",
             "Isolate shells, but let them reach this host, or npm, pypi, crates or github", ','},
            confinement.isolation.hosts,
            "a host such as example.com, *.example.com or 10.0.0.1:8080, or npm, pypi, crates or github",
            read_host_rule),
       ports("publish", "Let this machine's localhost reach this port of the isolated shells",
             confinement.isolation.published_ports),
       ports("host-port", "Let isolated shells reach this port of this machine's localhost",
             confinement.isolation.host_ports),
       flag("allow-network", must_match, "Let isolated shells use all of the network",
            confinement.isolation.allow_network)});
  add("Sessions", {text({"session", client, "NAME",
                         "Keep the shells in a background process that outlives the client; `auto` names it "
                         "after the workspace"},
                        options.session, "a name", read_name),
                   seconds("linger", client, "How long a session stays after its last client and command",
                           options.linger, 0)});
  add("Recordings and logs",
      {place({"record", must_match, "DIR", "Write each shell to an asciicast file in this folder"},
             options.record, "a folder"),
       choice("log-level", shared, "What to log", options.log_level,
              {"trace", "debug", "info", "warn", "error", "off"}),
       place({"log-file", shared, "FILE", "Append the log to this file instead of stderr"}, options.log_file,
             "a file")});
  return table;
}

Options make_options(const Settings& settings) {
  Options options;
  const auto table = option_table(options);
  for (const auto& [name, value] : settings) {
    const auto option = std::ranges::find(table, name, &Option::name);
    if (option == table.end()) throw std::invalid_argument("It does not know the option --" + name + ".");
    option->check_availability();
    options.settings.emplace(name, option->store(*option, value));
  }
  if (settings.contains("allow-host") && !std::exchange(options.confinement.isolate, true))
    options.settings.emplace("isolate", "");
  if (options.confinement.isolate) options.settings.erase("sandbox");
  if (options.redact) {
    options.no_redact = false;
    options.settings.erase("no-redact");
  }
  options.registry.sandbox = make_sandbox(options);
  if (options.brief && !settings.contains("max-output-chars")) {
    options.registry.max_output_chars = limits::brief_output_chars;
    options.registry.cut_style = {.counts_bytes = true, .folds_warnings = true};
  }
  for (path& folder : options.workspace) folder = weakly_canonical(folder);
  return options;
}

std::string Option::variable() const {
  std::string spelt(variable_prefix);
  for (const char letter : name) spelt += letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  return spelt;
}

bool Option::is_available() const {
  return !base::on_windows || !base::among(name, options_without_windows);
}

void Option::check_availability() const {
  if (!is_available())
    throw std::invalid_argument(fmt::format("--{} (or {}) is not available on Windows", name, variable()));
}

void Option::check_existence(const std::string& value) const {
  std::error_code ignored;
  if (must_exist && !std::filesystem::is_directory(base::expand_home(value), ignored))
    reject(value, an_existing_folder);
}

void Option::reject(const std::string& value, const std::string& expected) const {
  throw std::invalid_argument(
      fmt::format("--{} (or {}) must be {}, not {}", name, variable(), expected, base::in_quotes(value)));
}

path socket_folder_path() {
  return base::home_folder() / ".local/state/shell-registry";
}

}  // namespace server
