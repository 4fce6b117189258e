#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>

#include <CLI/CLI.hpp>

#include "base/environment.hpp"
#include "base/programs.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "server/options/table.hpp"

namespace server {
namespace {

/// Collects the options from the command line and from their variables. It checks no values with CLI11's
/// validators, because newer versions of it ignore a variable that fails one.
class SettingsReader {
 public:
  explicit SettingsReader(CLI::App& app) {
    for (const Option& option : table_) {
      const std::string name = "--" + option.name;
      if (option.type.empty()) {
        app.add_flag(name, flags_[option.name], option.help)->envname(option.variable());
      } else if (option.separator != 0) {
        const auto store = [&values = values_[option.name]](const auto& given) { values = given; };
        app.add_option_function<std::vector<std::string>>(name, store, option.help)
            ->type_name(option.type)
            ->allow_extra_args(false);
      } else {
        const auto store = [&values = values_[option.name]](const std::string& value) { values = {value}; };
        app.add_option_function<std::string>(name, store, option.help)
            ->type_name(option.type)
            ->envname(option.variable())
            ->default_str(option.by_default)
            ->take_last();
      }
      // It is left out of --help, but still read, so that it is refused by name.
      if (!option.is_available()) app.get_option(name)->group("");
    }
  }

  /// Once the command line has been parsed. Throws CLI::ValidationError.
  Options options() try {
    refuse_unknown_variables();
    Settings settings;
    for (const Option& option : table_) {
      if (flags_[option.name]) settings.emplace(option.name, "");
      for (const std::string& value : values_of(option)) {
        option.check_availability();
        option.check_existence(value);
        settings.emplace(option.name, value);
      }
    }
    return make_options(settings);
  } catch (const std::invalid_argument& mistake) {
    throw CLI::ValidationError(mistake.what());
  }

 private:
  /// Otherwise a mistyped SHELL_REGISTRY_SANBOX would leave the shells unconfined, with no word of it.
  void refuse_unknown_variables() const {
    for (const auto& [name, value] : base::environment()) {
      const auto has_it = [&given = name](const Option& option) {
        return base::is_same_variable(given, option.variable());
      };
      if (base::is_same_variable(std::string_view(name).substr(0, variable_prefix.size()), variable_prefix) &&
          std::ranges::none_of(table_, has_it))
        throw std::invalid_argument("The variable " + base::visible(name) + " stands for no option");
    }
  }

  std::vector<std::string> values_of(const Option& option) {
    auto values = values_[option.name];
    const char* list =
        option.separator != 0 && values.empty() ? std::getenv(option.variable().c_str()) : nullptr;
    for (std::string_view rest = list != nullptr ? list : ""; !rest.empty();) {
      if (const auto item = base::take_until(rest, option.separator); !item.empty())
        values.emplace_back(item);
    }
    return values;
  }

  Options defaults_;
  std::vector<Option> table_ = option_table(defaults_);
  std::map<std::string, bool> flags_;
  std::map<std::string, std::vector<std::string>> values_;
};

CLI::App* declare_setup(CLI::App& app, Setup& setup) {
  auto* command =
      app.add_subcommand("setup", "Add this server to MCP clients; without one, list those found");
  auto* clients = command->add_option(
      "CLIENT", setup.clients, "claude-code, claude-desktop, codex, cursor, gemini, opencode or vscode");
  auto* print = command->add_flag("--print", setup.print, "Only show the entry")->needs(clients);
  auto* remove = command->add_flag("--remove", setup.remove, "Take the entry out, and undo --replace")
                     ->needs(clients)
                     ->excludes(print);
  command->add_flag("--replace", setup.replace, "Make this the agent's only shell")
      ->needs(clients)
      ->excludes(print)
      ->excludes(remove);
  command->footer(
      "The entry gets --brief and the options that you give after --. Without --, an entry that is there "
      "keeps its options.");
  return command;
}

/// Refuses now what the server would refuse later, when only a client's log would show it.
void check_setup(const Setup& setup) {
  if (!setup.options) return;
  if (!setup.options->empty() && (setup.clients.empty() || setup.remove))
    throw CLI::ValidationError("Options after -- need a CLIENT, and don't go with --remove");
  std::vector<const char*> words{"shell-registry"};
  for (const auto& option : *setup.options) {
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
  // First, since the options in the environment name files that the sandbox may hide.
  if (argc == 2 && std::string_view(argv[1]) == KeepShell::command) return KeepShell{};
  CLI::App app("An MCP server on stdio that gives an AI agent persistent shells.", "shell-registry");
  app.set_version_flag("--version", "shell-registry " SHELL_REGISTRY_VERSION);
  app.footer(std::string("Each option is also a variable, such as SHELL_REGISTRY_MAX_SHELLS. Separate "
                         "folders in one with '") +
             base::path_list_separator + "'.");
  // On Windows, CLI11 would take a value such as /tmp for an option.
  app.allow_windows_style_options(false);

  SettingsReader reader(app);

  Attach attach;
  app.require_subcommand(0, 1);
  auto* listing = app.add_subcommand("list", "Show the shells of all your running servers");
  auto* attaching = app.add_subcommand("attach", "Watch a shell and type into its command; Ctrl-] detaches");
  attaching->add_option("SHELL", attach.shell, "An id, a name, or the first column of `list`")
      ->required(!base::on_windows);
  attaching->add_flag("--read-only", attach.read_only, "Pass no keys on");
  Stop stop;
  auto* stopping = app.add_subcommand("stop", "End a session and all its shells");
  stopping->add_option("NAME", stop.session, "As it was given to --session")->required(!base::on_windows);
  if (base::on_windows) {
    for (auto* refused : {listing, attaching, stopping}) refused->group("");
  }
  Setup setup;
  const auto* setting_up = declare_setup(app, setup);
  const auto* examining =
      app.add_subcommand(
             "doctor",
             "Try the shell and the sandboxes, with any of the options above, and check the clients")
          ->fallthrough();

  // CLI11 would take the words after `setup ... --` for more clients.
  const auto* const end = argv + argc;
  const bool is_setup = argc > 1 && std::string_view(argv[1]) == "setup";
  const auto* const dashes = is_setup ? std::find(argv, end, std::string_view("--")) : end;
  if (dashes != end) setup.options.emplace(dashes + 1, end);

  Options options;
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
    if (setting_up->parsed() && !is_setup)
      throw CLI::ValidationError("Give the server's options last, as in: setup CLIENT -- OPTIONS");
    if (is_setup) check_setup(setup);
    options = reader.options();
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
  return options;
}

}  // namespace server
