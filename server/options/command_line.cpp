#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <map>
#include <sstream>

#include <CLI/CLI.hpp>

#include "base/environment.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "server/options/arguments.hpp"
#include "server/options/help.hpp"
#include "server/options/suggestion.hpp"
#include "server/options/table.hpp"

namespace server {
namespace {

using TypedWords = std::vector<std::string>;

/// Collects the options from the command line and from their variables. It checks no values with CLI11's
/// validators, because newer versions of it ignore a variable that fails one.
class SettingsReader {
 public:
  explicit SettingsReader(CLI::App& app) {
    for (const Option& option : table_) {
      const std::string name = "--" + option.name;
      if (option.type.empty()) {
        app.add_flag(name, flags_[option.name])->envname(option.variable());
      } else if (option.separator != 0) {
        const auto store = [&values = values_[option.name]](const auto& given) { values = given; };
        app.add_option_function<std::vector<std::string>>(name, store)
            ->type_name(option.type)
            ->allow_extra_args(false);
      } else {
        const auto store = [&values = values_[option.name]](const std::string& value) { values = {value}; };
        app.add_option_function<std::string>(name, store)
            ->type_name(option.type)
            ->envname(option.variable())
            ->take_last();
      }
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
    std::vector<std::string> known(table_.size());
    std::ranges::transform(table_, known.begin(), &Option::variable);
    for (const auto& [name, value] : base::environment()) {
      const auto is_it = [&given = name](const std::string& ours) {
        return base::is_same_variable(given, ours);
      };
      if (base::is_same_variable(std::string_view(name).substr(0, variable_prefix.size()), variable_prefix) &&
          std::ranges::none_of(known, is_it)) {
        throw std::invalid_argument("The variable " + base::visible(name) + " stands for no option." +
                                    did_you_mean(name, known));
      }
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

CLI::App* with_help(CLI::App* command, std::string (*help)()) {
  return command->formatter_fn([help](auto&&... /*details*/) { return help(); });
}

void declare_setup(CLI::App& app, Setup& setup) {
  auto* command = with_help(app.add_subcommand("setup"), help_for_setup);
  auto* clients = command->add_option("CLIENT", setup.clients);
  auto* print = command->add_flag("--print", setup.print)->needs(clients);
  auto* remove = command->add_flag("--remove", setup.remove)->needs(clients)->excludes(print);
  command->add_flag("--replace", setup.replace)->needs(clients)->excludes(print)->excludes(remove);
}

/// Takes the server's options out of the words of a `setup`, whether or not they follow a `--`. They go into
/// the entry as they were typed, so CLI11 must not read them.
EntryOptions take_server_options(TypedWords& words) {
  const auto dashes = std::ranges::find(words, "--");
  const bool has_dashes = dashes != words.end();
  TypedWords own;
  TypedWords options;
  for (const Argument& argument : split_arguments({words.begin(), dashes}))
    std::ranges::copy(argument.words, std::back_inserter(argument.is_known ? options : own));
  if (has_dashes) options.insert(options.end(), dashes + 1, words.end());
  words = std::move(own);
  return {std::move(options), has_dashes};
}

/// Names the first word that CLI11 could not place, and what may have been meant.
std::string unknown_word_message(const CLI::App& app) {
  const std::string word = app.remaining(true).front();
  const auto commands = app.get_subcommands();
  TypedWords names;
  const auto add_options_of = [&names](const CLI::App& command) {
    for (const auto* option : command.get_options()) {
      if (!option->get_positional()) names.push_back(option->get_name());
    }
  };
  if (commands.empty()) {
    for (const auto* command : app.get_subcommands({})) names.push_back(command->get_name());
  } else {
    add_options_of(*commands.front());
  }
  if (commands.empty() || base::among(commands.front()->get_name(), "setup doctor")) add_options_of(app);
  // Every command has a --help of its own.
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());

  const std::string name = word.substr(0, word.find('='));
  std::string opening = word.starts_with('-') ? "There is no option " : "There is no command ";
  if (!commands.empty()) opening = "`" + commands.front()->get_name() + "` does not take ";
  return opening + base::in_quotes(name) + "." + did_you_mean(name, names);
}

/// Refuses now what the server would refuse later, when only a client's log would show it.
void check_server_options(const Setup& setup) {
  if (setup.options.words.empty()) return;
  if (setup.clients.empty() || setup.remove)
    throw CLI::ValidationError("The server's options need a CLIENT, and don't go with --remove");
  for (const Argument& argument : split_arguments(setup.options.words)) {
    if (base::among(argument.name, "print remove replace"))
      throw CLI::ValidationError("--" + argument.name +
                                 " is an option of setup, so it must come before the --");
  }
  if (const auto why = why_server_refuses(setup.options.words)) throw CLI::ValidationError(*why);
}

Invocation parse_words(TypedWords words) {
  CLI::App app;
  with_help(&app, help_for_server)->set_version_flag("--version", "shell-registry " SHELL_REGISTRY_VERSION);
  // On Windows, CLI11 would take a value such as /tmp for an option.
  app.allow_windows_style_options(false)->require_subcommand(0, 1);
  SettingsReader reader(app);

  // Windows refuses `list`, `attach` and `stop` by name, even without their operands.
  with_help(app.add_subcommand("list"), help_for_list);
  Attach attach;
  auto* attaching = with_help(app.add_subcommand("attach"), help_for_attach);
  attaching->add_option("SHELL", attach.shell)->required(!base::on_windows);
  attaching->add_flag("--read-only", attach.read_only);
  Stop stop;
  with_help(app.add_subcommand("stop"), help_for_stop)
      ->add_option("NAME", stop.session)
      ->required(!base::on_windows);
  with_help(app.add_subcommand("doctor"), help_for_doctor)->fallthrough();
  Setup setup;
  declare_setup(app, setup);

  const bool is_setup = !words.empty() && words.front() == "setup";
  if (is_setup) setup.options = take_server_options(words);

  Options options;
  const auto exit_for = [&app](const CLI::ParseError& error) {
    std::ostringstream message;
    const int status = app.exit(error, message, message) == 0 ? 0 : 2;
    return Exit{status, message.str()};
  };
  try {
    // CLI11 takes the words last first.
    app.parse(TypedWords(words.rbegin(), words.rend()));
    if (app.got_subcommand("setup") && !is_setup)
      throw CLI::ValidationError("Give the server's options last, as in: setup CLIENT -- OPTIONS");
    check_server_options(setup);
    options = reader.options();
  } catch (const CLI::ExtrasError&) {
    return exit_for(CLI::ValidationError(unknown_word_message(app)));
  } catch (const CLI::ParseError& error) {
    return exit_for(error);
  }
  if (app.got_subcommand("list")) return List{};
  if (app.got_subcommand("attach")) return attach;
  if (app.got_subcommand("stop")) return stop;
  if (app.got_subcommand("doctor")) return Doctor{options.registry};
  if (is_setup) return setup;
  return options;
}

}  // namespace

std::optional<std::string> why_server_refuses(const TypedWords& arguments) {
  // Only the client knows what a variable such as ${workspaceFolder} will be, so then only the options' names
  // can be checked.
  const auto has_variable = [](const std::string& word) { return word.find("${") != std::string::npos; };
  const bool names_only = std::ranges::any_of(arguments, has_variable);
  TypedWords checked;
  for (const Argument& argument : split_arguments(arguments)) {
    if (!names_only || (!argument.is_known && !has_variable(argument.words.front())))
      std::ranges::copy(argument.words, std::back_inserter(checked));
  }
  const auto parsed = parse_words(checked);
  if (std::holds_alternative<Options>(parsed)) return std::nullopt;
  const auto* exit = std::get_if<Exit>(&parsed);
  if (exit == nullptr || exit->status == 0) return "Only the server's options may follow --";
  return exit->message.substr(0, exit->message.find('\n'));
}

Invocation parse_command_line(int argc, const char* const* argv) {
  TypedWords words(argv + std::min(argc, 1), argv + argc);
  // This comes first, since the options in the environment name files that the sandbox may hide.
  if (words == TypedWords{KeepShell::command}) return KeepShell{};
  // `help setup` stands for `setup --help`.
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  return parse_words(std::move(words));
}

}  // namespace server
