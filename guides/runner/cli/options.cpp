#include "guides/runner/cli/options.hpp"

#include <algorithm>

#include <sched.h>

#include <CLI/CLI.hpp>

#include "guides/runner/format/input_files.hpp"

namespace guide {
namespace {

constexpr Seconds model_scenario_timeout(600);

size_t spare_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? std::max(CPU_COUNT(&allowed) - 1, 1) : 1;
}

/// The words of --server, which is a program's path, perhaps with blanks in it, or else a command line.
std::vector<std::string> server_command(std::string given) {
  namespace fs = std::filesystem;
  const bool is_default = given.empty();
  if (is_default) given = fs::read_symlink("/proc/self/exe").replace_filename("shell-registry");
  if (fs::is_regular_file(given)) return {fs::absolute(given)};

  auto words = is_default ? std::vector{given} : split_words(given);
  if (words.empty() || (words[0].find('/') != std::string::npos && !fs::is_regular_file(words[0])))
    throw Mistake("there is no server at '" + given + "'; name one with --server");
  return words;
}

CLI::Option* add_seconds(CLI::App& app, const char* name, Seconds& value, const char* help) {
  constexpr double shortest = 0.001, longest = 86400;
  const CLI::Validator in_range(
      [](const std::string& text) {
        double seconds = 0;
        const bool fits =
            CLI::detail::lexical_cast(text, seconds) && seconds >= shortest && seconds <= longest;
        return fits ? "" : "'" + text + "' is not a number of seconds from 0.001 to 86400";
      },
      "");
  return app.add_option_function<double>(
                name, [&value](double seconds) { value = Seconds(seconds); }, help)
      ->check(in_range)
      ->type_name("SECONDS");
}

CLI::Option* add_model_options(CLI::App& app, ModelSettings& model, bool& sandbox) {
  const CLI::Validator is_url(
      [](const std::string& url) {
        return url.starts_with("http://") || url.starts_with("https://")
                   ? ""
                   : "it must start with http:// or https://";
      },
      "");
  auto* provider =
      app.add_option("--provider", model.provider, "Let a model run the scenarios from their prose")
          ->check(CLI::IsMember(wire_formats()));
  auto* name = app.add_option("--model", model.model, "The provider's name for the model")->type_name("NAME");
  provider->needs(name)->group("Model runs");
  for (auto* option :
       {name,
        app.add_option("--base-url", model.base_url, "Another address for the provider's API")
            ->check(is_url)
            ->type_name("URL"),
        app.add_option("--max-steps", model.max_steps, "Replies of the model in a scenario (40)")
            ->check(CLI::Range(1, 1000)),
        add_seconds(app, "--request-timeout", model.request_timeout, "Time for one reply of the model (120)"),
        app.add_flag("--sandbox,!--no-sandbox", sandbox, "Confine the model's shells (on)")})
    option->needs(provider)->group("Model runs");
  return provider;
}

}  // namespace

std::variant<Options, int> parse_options(int argc, char** argv) {
  Options options{.parallel = spare_cores()};
  std::vector<std::string> paths;
  std::string server, output = options.output, known_failures, compare_with;
  bool verbose = false, sandbox = true;

  CLI::App app("Runs Markdown guides against a fresh shell-registry for each scenario.",
               "shell-registry-guide");
  app.set_version_flag("--version", "shell-registry-guide " GUIDE_VERSION);
  app.add_option("guides", paths, "Guides, or folders of them")->required()->type_name("FILE|DIR");
  app.add_option("--server", server,
                 "The server's path or command line (shell-registry beside this program)");
  app.add_option("--output", output, "Where the reports go (guide-reports)")->type_name("DIR");
  app.add_option("--parallel", options.parallel, "Scenarios at once (cores minus one)")
      ->check(CLI::Range(1, 256));
  app.add_option("--tag", options.selection.tags, "Only scenarios with one of these tags")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--scenarios", options.selection.ids, "Only these ids, as in 1,3.2; 1 includes 1.1")
      ->delimiter(',')
      ->allow_extra_args(false);
  const auto* timeout =
      add_seconds(app, "--timeout", options.run.timeout, "Time for a scenario (120; 600 with a model)");
  const auto* retries =
      app.add_option("--retries", options.retries, "Retries after a transient failure (0; 3 with a model)")
          ->check(CLI::Range(0, 100));
  app.add_option("--branch", options.branch, "A name to put in the reports and their file names");
  app.add_option("--compare-with", compare_with, "List what changed since an earlier report")
      ->type_name("REPORT");
  app.add_option("--known-failures", known_failures,
                 "The list of them (known-failures.txt beside each guide)")
      ->type_name("FILE");
  app.add_flag("--verbose", verbose, "Show each call and its reply");
  app.add_flag("--debug", options.run.debug_log,
               "Show structured results, checks and the server's debug log too");
  const auto* provider = add_model_options(app, options.model, sandbox);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_bad_input;
  }

  options.paths.assign(paths.begin(), paths.end());
  options.output = output;
  if (!known_failures.empty()) options.known_failures = known_failures;
  if (!compare_with.empty()) options.compare_with = compare_with;
  options.run.server = server_command(server);
  options.detail = options.run.debug_log ? Detail::everything : verbose ? Detail::calls : Detail::verdict;
  if (*provider) {
    options.run.sandbox = sandbox;
    if (!*timeout) options.run.timeout = model_scenario_timeout;
    if (*retries) options.model.retries = options.retries;
  }
  return options;
}

}  // namespace guide
