#include "server/options.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <CLI/CLI.hpp>

#include "base/posix/home.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "protocol/arguments.hpp"
#include "server/limits.hpp"
#include "server/safety/redaction.hpp"
#include "server/safety/rules.hpp"

namespace server {
namespace {

using std::filesystem::path;

std::string variable_for(const std::string& option) {
  std::string name = "SHELL_REGISTRY_";
  for (const char letter : option) name += letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  return name;
}

[[noreturn]] void reject(const std::string& option, const std::string& value, const std::string& expected) {
  throw CLI::ValidationError("--" + option + " (or " + variable_for(option) + ") must be " + expected +
                             ", not " + base::in_quotes(value));
}

/// Declares options, each with its variable. A ~ in a path is expanded here, since clients start servers
/// without a shell. Values are checked as they are stored rather than by CLI11's validators, because newer
/// versions of it ignore a variable that fails one.
class Declarations {
 public:
  explicit Declarations(CLI::App& app) : app_(app) {}

  CLI::Option* text(const std::string& name, const std::string& type, const std::string& help,
                    const std::function<void(const std::string&)>& store) {
    return app_.add_option_function<std::string>("--" + name, store, help)
        ->type_name(type)
        ->envname(variable_for(name))
        ->take_last();
  }

  void flag(const std::string& name, const std::string& help, bool& target) {
    app_.add_flag("--" + name, target, help)->envname(variable_for(name));
  }

  void seconds(const std::string& name, const std::string& help, mcp::Duration& target,
               double least = 0.001) {
    text(name, "SECONDS", help, [=, &target](const std::string& value) {
      const double number = base::parse_number<double>(value).value_or(-1);
      if (!(number >= least))
        reject(name, value, "at least " + base::seconds_text(mcp::from_seconds(least)) + " seconds");
      target = mcp::from_seconds(number);
    })->default_str(base::seconds_text(target));
  }

  template <class Integer>
  void count(const std::string& name, const std::string& help, Integer& target, Integer most,
             Integer unit = 1) {
    text(name, "N", help, [=, &target](const std::string& value) {
      const Integer number = base::parse_number<Integer>(value).value_or(0);
      if (number < 1 || number > most)
        reject(name, value, "a whole number from 1 to " + std::to_string(most));
      target = number * unit;
    })->default_str(std::to_string(target / unit));
  }

  /// `names` are in the order of the enumerators.
  template <class Enum>
  void choice(const std::string& name, const std::string& help, Enum& target,
              std::vector<std::string> names) {
    const auto list = base::join(names);
    text(name, "WORD", help + ": " + list, [=, &target](const std::string& value) {
      const auto found = std::ranges::find(names, base::lower_case(base::trim(value)));
      if (found == names.end()) reject(name, value, "one of " + list);
      target = static_cast<Enum>(found - names.begin());
    })->default_str(names.at(static_cast<std::size_t>(target)));
  }

  /// Repeatable. The variable holds a list, with `separator` between its items.
  void list(const std::string& name, const std::string& type, const std::string& help, char separator,
            const std::function<void(const std::string&)>& store) {
    const auto store_all = [store](const std::vector<std::string>& values) {
      std::ranges::for_each(values, store);
    };
    const auto* option = app_.add_option_function<std::vector<std::string>>("--" + name, store_all, help)
                             ->type_name(type)
                             ->allow_extra_args(false);
    from_variables_.emplace_back([=] {
      const char* items = std::getenv(variable_for(name).c_str());
      if (option->count() > 0 || !items) return;
      for (std::string_view rest = items; !rest.empty();) {
        if (const auto item = base::take_until(rest, separator); !item.empty()) store(std::string(item));
      }
    });
  }

  /// Links stay unresolved, for the sandbox to judge.
  void folders(const std::string& name, const std::string& help, std::vector<path>& target) {
    list(name, "DIR", help, ':', [name, &target](const std::string& value) {
      std::error_code failure;
      target.push_back(std::filesystem::absolute(base::expand_home(value), failure));
      if (!is_directory(target.back(), failure)) reject(name, value, "an existing directory");
    });
  }

  void parse(int argc, const char* const* argv) {
    app_.parse(argc, argv);
    for (const auto& read : from_variables_) read();
  }

 private:
  CLI::App& app_;
  std::vector<std::function<void()>> from_variables_;
};

void declare_shell_options(Declarations& declare, shell_registry::Config& config) {
  declare.text("shell", "NAME|PATH",
               "The shell to run; by default $SHELL if it is bash or zsh, else bash, else sh",
               [&](const std::string& value) { config.shell = base::expand_home(value); });
  declare.text("via", "COMMAND", "Open every shell where this command leads, as `ssh host` does",
               [&](const std::string& value) {
                 if (base::trim(value).empty()) reject("via", value, "a command");
                 config.via = value;
               });
  declare.flag("no-rc", "Start shells without their profile and rc files", config.no_rc);
  declare.count("max-shells", "How many shells may be open", config.max_shells, 1024);
  declare.seconds("timeout", "How long a command may run", config.timeout);
  declare.seconds("interactive-timeout", "The same for an interactive command, and the wait after input",
                  config.interactive_timeout);
  declare.choice("on-timeout", "What a timeout does", config.on_timeout, {"interrupt", "continue"});
  declare.seconds("idle-timeout", "Close a shell left idle this long; 0 for never", config.idle_timeout, 0);
  declare.seconds("max-wait", "The longest that any call blocks", config.max_wait);
  declare.seconds("startup-timeout", "How long a shell's start-up files may take", config.startup_timeout);
  declare.count("max-output-chars", "How much output a result holds", config.max_output_chars,
                limits::output_chars);
  constexpr std::uint64_t mebibyte = 1 << 20;
  declare.count("max-spool-mb", "Disk space for each shell's output, in MiB", config.max_spool_bytes,
                std::uint64_t{1'000'000}, mebibyte);
  declare.count("max-total-spool-mb", "Disk space for the output of all cleaned-up shells, in MiB",
                config.max_total_spool_bytes, std::uint64_t{1'000'000}, mebibyte);
}

/// The sandboxes' options, which make sense only together.
struct SandboxOptions {
  bool confined = false;
  bool isolated = false;
  shell_registry::Sandbox sandbox;
  shell_registry::Isolation isolation;
};

void declare_sandbox_options(Declarations& declare, SandboxOptions& given) {
  declare.flag("sandbox", "Let shells write only in the workspace and a private TMPDIR", given.confined);
  declare.folders("allow-write", "Another folder that sandboxed shells may write in", given.sandbox.writable);
  declare.flag("isolate", "As --sandbox, and also without the network, credentials or other processes",
               given.isolated);
  declare.list("deny-read", "PATH", "Another file or folder that isolated shells can't read", ':',
               [&](const std::string& value) {
                 if (value.empty()) reject("deny-read", value, "a path");
                 given.isolation.unreadable.push_back(std::filesystem::absolute(base::expand_home(value)));
               });
  declare.flag("allow-network", "Let isolated shells use the network", given.isolation.allow_network);
}

std::optional<shell_registry::Sandbox> make_sandbox(SandboxOptions given, const Options& options) {
  if (!given.isolated && !given.isolation.unreadable.empty())
    throw CLI::ValidationError("--deny-read needs --isolate");
  if (!given.isolated && given.isolation.allow_network)
    throw CLI::ValidationError("--allow-network needs --isolate");
  shell_registry::Sandbox& sandbox = given.sandbox;
  if (!given.confined && !given.isolated) {
    if (!sandbox.writable.empty()) throw CLI::ValidationError("--allow-write needs --sandbox or --isolate");
    return std::nullopt;
  }
  sandbox.writable.insert(sandbox.writable.end(), options.workspace.begin(), options.workspace.end());
  if (options.record) sandbox.guarded.push_back(*options.record);
  sandbox.guarded.push_back(socket_folder_path());
  if (given.isolated) sandbox.isolation = std::move(given.isolation);
  return std::move(sandbox);
}

void declare_guard_options(Declarations& declare, Options& options) {
  declare.choice("confirm", "Which commands the person must approve", options.confirm,
                 {"never", "destructive", "always"});
  const auto rules = [&](const std::string& name, const std::string& help, std::vector<std::string>& target) {
    declare.list(name, "RULE", help, '\n', [name, &target](const std::string& rule) {
      if (!Rule::parse(rule)) reject(name, rule, "the first words of one command, such as \"git push\"");
      target.push_back(rule);
    });
  };
  rules("allow", "Commands that start with these words need no approval", options.allow);
  rules("deny", "Refuse commands that start with these words", options.deny);
  declare.flag("redact", "Keep secrets out of results, output files, recordings and logs", options.redact);
}

CLI::App* declare_setup(CLI::App& app, Setup& setup) {
  auto* command =
      app.add_subcommand("setup", "Add this server to MCP clients; without one, list those found");
  auto* clients = command->add_option("CLIENT", setup.clients,
                                      "claude-code, claude-desktop, codex, cursor, gemini or vscode");
  auto* print = command->add_flag("--print", setup.print, "Only show the entry")->needs(clients);
  command->add_flag("--remove", setup.remove, "Take the entry out")->needs(clients)->excludes(print);
  command->footer("The entry has the options --brief --on-timeout continue, and any that you give after --.");
  return command;
}

/// Refuses now what the server would refuse later, when only a client's log would show it.
void check_setup(const Setup& setup) {
  if (!setup.options.empty() && (setup.clients.empty() || setup.remove))
    throw CLI::ValidationError("Options after -- need a CLIENT, and don't go with --remove");
  std::vector<const char*> words{"shell-registry"};
  for (const auto& option : setup.options) {
    // Only the client knows what a variable such as ${workspaceFolder} will be.
    if (option.find("${") != std::string::npos) return;
    words.push_back(option.c_str());
  }
  const auto parsed = parse_command_line(static_cast<int>(words.size()), words.data());
  if (std::holds_alternative<Options>(parsed)) return;
  const auto* exit = std::get_if<Exit>(&parsed);
  if (exit == nullptr || exit->status == 0)
    throw CLI::ValidationError("Only the server's options may follow --");
  throw CLI::ValidationError(exit->message.substr(0, exit->message.find('\n')));
}

}  // namespace

Invocation parse_command_line(int argc, const char* const* argv) {
  CLI::App app("An MCP server on stdio that gives an AI agent persistent shells.", "shell-registry");
  app.set_version_flag("--version", "shell-registry " SHELL_REGISTRY_VERSION);
  app.footer(
      "Each option is also a variable, such as SHELL_REGISTRY_MAX_SHELLS. Separate folders in one with ':'.");

  Options options;
  SandboxOptions sandbox;
  Declarations declare(app);
  declare.folders("workspace",
                  "A workspace folder; by default the client's roots, else the current directory",
                  options.workspace);
  declare_shell_options(declare, options.registry);
  declare.flag("brief",
               "Give short results, as text alone, for a model; --max-output-chars is then " +
                   std::to_string(limits::brief_output_chars),
               options.brief);
  declare_guard_options(declare, options);
  declare_sandbox_options(declare, sandbox);
  declare.text("record", "DIR", "Write each shell to an asciicast file in this folder",
               [&](const std::string& value) {
                 if (value.empty()) reject("record", value, "a folder");
                 options.record = std::filesystem::absolute(base::expand_home(value));
               });
  declare.text("session", "NAME", "Keep the shells in a background process that outlives the client; or auto",
               [&](const std::string& value) {
                 if (value.empty()) reject("session", value, "a name");
                 options.session = value;
               });
  declare.seconds("linger", "How long a session stays after its last client and command", options.linger, 0);
  declare.choice("log-level", "What to log", options.log_level,
                 {"trace", "debug", "info", "warn", "error", "off"});
  declare.text("log-file", "FILE", "Append the log to this file instead of stderr",
               [&](const std::string& value) { options.log_file = base::expand_home(value); });

  Attach attach;
  app.require_subcommand(0, 1);
  const auto* listing = app.add_subcommand("list", "Show the shells of all your running servers");
  auto* attaching = app.add_subcommand("attach", "Watch a shell and type into its command; Ctrl-] detaches");
  attaching->add_option("SHELL", attach.shell, "An id, a name, or the first column of `list`")->required();
  attaching->add_flag("--read-only", attach.read_only, "Pass no keys on");
  Stop stop;
  auto* stopping = app.add_subcommand("stop", "End a session and all its shells");
  stopping->add_option("NAME", stop.session, "As it was given to --session")->required();
  Setup setup;
  const auto* setting_up = declare_setup(app, setup);
  const auto* examining =
      app.add_subcommand("doctor", "Try the shell and the sandboxes, with any of the options above")
          ->fallthrough();

  // CLI11 would take the words after `setup ... --` for more clients.
  const auto* const end = argv + argc;
  const bool is_setup = argc > 1 && std::string_view(argv[1]) == "setup";
  const auto* const dashes = is_setup ? std::find(argv, end, std::string_view("--")) : end;
  if (dashes != end) setup.options.assign(dashes + 1, end);

  try {
    declare.parse(static_cast<int>(dashes - argv), argv);
    if (setting_up->parsed() && !is_setup)
      throw CLI::ValidationError("Give the server's options last, as in: setup CLIENT -- OPTIONS");
    if (is_setup) check_setup(setup);
    options.registry.sandbox = make_sandbox(std::move(sandbox), options);
  } catch (const CLI::ParseError& error) {
    std::ostringstream message;
    const int status = app.exit(error, message, message) == 0 ? 0 : 2;
    return Exit{status, message.str()};
  }
  if (listing->parsed()) return List{};
  if (attaching->parsed()) return attach;
  if (stopping->parsed()) return stop;
  if (is_setup) return setup;
  if (examining->parsed()) return Doctor{options.registry};
  if (options.brief && app.count("--max-output-chars") == 0) {
    options.registry.max_output_chars = limits::brief_output_chars;
    options.registry.brief_output = true;
  }
  if (options.redact) options.registry.secrets = secrets_of_this_process();
  for (path& folder : options.workspace) folder = canonical(folder);
  return options;
}

path socket_folder_path() {
  return base::home_folder() / ".local/state/shell-registry";
}

}  // namespace server
