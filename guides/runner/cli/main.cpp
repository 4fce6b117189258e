#include <algorithm>
#include <csignal>
#include <ctime>
#include <iostream>

#include <unistd.h>

#include "base/strings.hpp"
#include "guides/runner/cli/options.hpp"
#include "guides/runner/format/input_files.hpp"
#include "guides/runner/format/known_failures.hpp"
#include "guides/runner/model/agent.hpp"
#include "guides/runner/scenarios/comparison.hpp"
#include "guides/runner/scenarios/reports.hpp"
#include "guides/runner/scenarios/schedule.hpp"
#include "guides/runner/scenarios/scripted.hpp"

namespace guide {
namespace {

namespace fs = std::filesystem;

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", std::gmtime(&now))};
}

void excuse_if_known(Outcome& outcome, const KnownFailures& known) {
  const auto entry = known.find(outcome.scenario->name());
  if (entry == known.end()) return;
  if (outcome.status == Status::passed) {
    outcome.fail("it passes, so remove it from the known failures at " + entry->second);
  } else if (outcome.status == Status::failed) {
    outcome.status = Status::known_failure;
    outcome.reason = "a known failure (" + entry->second + ")\n" + outcome.reason;
  }
}

void prepare_output(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw std::system_error(error, "cannot write reports in " + folder.string());
}

/// The reports' path without an extension. It gets a number if an earlier report has that name.
std::string report_stem(const Run& run, const fs::path& folder) {
  constexpr size_t longest_part = 60;
  std::string time = run.started, name = "guides";
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  for (const auto& part : {run.branch, run.provider, run.model, time})
    if (!part.empty()) name += "-" + part.substr(0, longest_part);
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c) && c != '.' && c != '_'; }, '-');

  std::string stem = folder / name;
  for (int n = 2; fs::exists(stem + ".json"); ++n) stem = (folder / name).string() + "_" + std::to_string(n);
  return stem;
}

void write_reports(const Run& run, const fs::path& folder, const Keys& keys) {
  const std::string stem = report_stem(run, folder);
  write_file(stem + ".json", keys.redact(json_report(run)));
  write_file(stem + ".md", keys.redact(markdown_report(run)));
  write_file(stem + ".xml", keys.redact(junit_report(run)));
  std::cout << "Reports: " << printable(stem) << ".{md,json,xml}\n";
}

int run_guides(const Options& options, const Keys& keys) {
  const bool by_model = !options.model.provider.empty();
  if (by_model) std::ignore = keys.get(wire_formats().at(options.model.provider)->key_variable());
  const auto all = load_guides(options.paths);
  const auto known = read_known_failures(all, options.known_failures);
  const auto scenarios = select(all, options.selection);
  std::optional<Baseline> baseline;
  if (options.compare_with) baseline.emplace(*options.compare_with);
  prepare_output(options.output);

  const auto run_one = [&](const Scenario& scenario) {
    Outcome outcome = by_model ? run_with_model(scenario, options.run, options.model, keys)
                               : run_scripted(scenario, options.run, options.retries);
    excuse_if_known(outcome, known);
    if (baseline) outcome.differences = baseline->differences(outcome);
    if (by_model && outcome.status != Status::skipped && !outcome.differences.empty())
      judge_differences(outcome, options.run.timeout, options.model, keys);
    return outcome;
  };

  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, [](int) { abort_waits(); });
  Run run{.started = utc_now(),
          .branch = options.branch,
          .server = base::join(options.run.server, " "),
          .provider = options.model.provider,
          .model = options.model.model,
          .compared_with = options.compare_with.value_or("")};
  Console console(scenarios.size(), options.detail);
  const auto began = Clock::now();
  run.outcomes = run_all(scenarios, options.parallel, run_one, [&](const Outcome& outcome) {
    std::cout << keys.redact(console.render(outcome)) << std::flush;
  });
  run.time = Clock::now() - began;
  if (baseline) run.not_rerun = baseline->missing_from(run.outcomes);

  std::cout << to_string(run.status()) << (waits_are_aborted() ? " (interrupted): " : ": ")
            << printable(run.summary()) << "\n";
  write_reports(run, options.output, keys);
  return run.status() == Status::passed ? 0 : exit_failed;
}

}  // namespace
}  // namespace guide

int main(int argc, char** argv) try {
  const guide::Keys keys;
  const auto parsed = guide::parse_options(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  return guide::run_guides(std::get<guide::Options>(parsed), keys);
} catch (const std::exception& error) {
  std::cerr << guide::printable(error.what()) << "\n";
  return guide::exit_bad_input;
}
