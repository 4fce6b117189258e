#include "guides/runner/scenarios/scenario_run.hpp"

#include <algorithm>
#include <cstdlib>

namespace guide {
namespace {

std::string where_it_stopped(const Outcome& outcome) {
  if (outcome.events.empty() || !outcome.events.back().checks.empty() || outcome.events.back().line == 0)
    return "";
  return describe_step(outcome) + ": ";
}

bool is_shortage(const std::error_code& code) {
  return code == std::errc::resource_unavailable_try_again || code == std::errc::not_enough_memory ||
         code == std::errc::too_many_files_open || code == std::errc::too_many_files_open_in_system;
}

}  // namespace

Outcome ScenarioRun::perform(const Scenario& scenario, const RunSettings& settings,
                             const std::function<void(ScenarioRun&, Outcome&)>& play) {
  Outcome outcome{.scenario = &scenario};
  const auto began = Clock::now();
  bool started = false;
  try {
    ScenarioRun scenario_run(scenario, settings, outcome);
    scenario_run.start();
    started = true;
    play(scenario_run, outcome);
    if (outcome.status == Status::passed) scenario_run.end();
  } catch (const Aborted&) {
    throw;
  } catch (const Timeout&) {
    outcome.fail(where_it_stopped(outcome) + "timed out at the scenario's time limit of " +
                 to_string(settings.timeout));
    outcome.transient = true;
  } catch (const std::system_error& error) {
    outcome.fail(error.what());
    outcome.transient = is_shortage(error.code());
  } catch (const std::exception& error) {
    outcome.fail(where_it_stopped(outcome) + error.what());
    outcome.transient = !started;
  }
  outcome.time = Clock::now() - began;
  return outcome;
}

ScenarioRun::ScenarioRun(const Scenario& scenario, const RunSettings& settings, Outcome& outcome)
    : scenario_(scenario),
      settings_(settings),
      outcome_(outcome),
      deadline_(settings.timeout),
      placeholders_(scenario, scratch_.work, scratch_.home) {
  outcome.scratch_folder = scratch_.root;
  // Pass PATH on, as MCP clients do, so that a guide finds the user's programs.
  if (const char* path = std::getenv("PATH")) scratch_.environment["PATH"] = path;
  if (settings.debug_log) scratch_.environment["SHELL_REGISTRY_LOG_LEVEL"] = "debug";
  for (const auto& [name, value] : scenario.environment)
    scratch_.environment[name] = placeholders_.fill(value);
}

ScenarioRun::~ScenarioRun() {
  drop_server();
}

void ScenarioRun::start() {
  auto command = settings_.server;
  for (const auto& option : scenario_.server_options) command.push_back(placeholders_.fill(option));
  if (settings_.sandbox && std::ranges::count(command, "--sandbox") == 0) command.emplace_back("--sandbox");
  client_.emplace(scratch_.launch(command), ClientOptions{.capabilities = {{"elicitation", Json::object()}},
                                                          .max_wait = deadline_.left(),
                                                          .remember = false});
}

void ScenarioRun::end() {
  client_->process().close_input();
  const int status = client_->process().wait(deadline_);
  drop_server();
  if (status != 0) throw std::runtime_error("the server exited with status " + std::to_string(status));
}

void ScenarioRun::drop_server() {
  constexpr size_t max_log_bytes = size_t{64} << 10;
  if (!client_) return;
  client_->process().stop();
  const std::string log = client_->process().errors();
  outcome_.server_log += log.substr(log.size() - std::min(log.size(), max_log_bytes));
  client_.reset();
}

void ScenarioRun::restart() {
  end();
  start();
}

Client& ScenarioRun::client() {
  client_->options.max_wait = deadline_.left();
  return *client_;
}

std::vector<std::string> ScenarioRun::call(Event& event, const std::function<bool()>& approve) {
  std::vector<std::string> questions;
  client().respond_to("elicitation/create", [&](const Json& params) {
    const bool approved = approve();
    questions.push_back(params.value("message", ""));
    event.notes.push_back((approved ? "The person approved: " : "The person declined: ") + questions.back());
    return approved ? approval(params) : Json{{"action", "decline"}};
  });
  const auto began = Clock::now();
  try {
    event.result = client().invoke(event.action, event.arguments);
  } catch (const Rejected& rejection) {
    event.result = {.is_error = true, .text = rejection.what()};
  }
  event.time += Clock::now() - began;
  client().respond_to("elicitation/create", [](const Json&) { return Json{{"action", "decline"}}; });
  return questions;
}

}  // namespace guide
