#include "guides/runner/scenarios/scripted.hpp"

#include <algorithm>
#include <cmath>

#include "guides/runner/format/step.hpp"

namespace guide {
namespace {

bool make_call(ScenarioRun& scenario_run, const Step& step, Event& event) {
  int tries = 0;
  const auto began = Clock::now();
  const bool passed = holds_within(step.retry, [&] {
    ++tries;
    event.notes.clear();
    event.checks.clear();
    const auto questions = scenario_run.call(event, [&] { return step.approve.value_or(false); });
    event.checks = step.check(event.result, questions);
    return std::ranges::all_of(event.checks, &Check::passed);
  });
  event.time = Clock::now() - began;
  if (tries > 1)
    event.notes.push_back("Called " + std::to_string(tries) + " times; this is the last result.");
  return passed;
}

void play_calls(ScenarioRun& scenario_run, Outcome& outcome) {
  for (const auto& call : outcome.scenario->calls) {
    const Step step = make_step(call.json, scenario_run.placeholders());
    Event& event =
        outcome.events.emplace_back(Event{step.restart ? "restart" : step.tool, step.arguments, call.line});
    if (step.restart) {
      const auto began = Clock::now();
      scenario_run.restart();
      event.time = Clock::now() - began;
    } else if (!make_call(scenario_run, step, event)) {
      return outcome.fail(describe_step(outcome) + ": " + describe_failures(event.checks));
    }
  }
}

}  // namespace

Outcome run_scripted(const Scenario& scenario, const RunSettings& settings, int retries) {
  if (scenario.calls.empty())
    return {.scenario = &scenario,
            .status = Status::skipped,
            .reason = "it has no calls; only a model can run it"};

  for (std::vector<std::string> failures;;) {
    Outcome outcome = ScenarioRun::perform(scenario, settings, play_calls);
    outcome.retries = failures;
    if (!outcome.transient || std::ssize(failures) >= retries) return outcome;
    pause_for(back_off(failures.size()));
    failures.push_back(outcome.reason);
  }
}

Seconds back_off(size_t earlier_retries) {
  constexpr Seconds first(0.5), longest(30);
  return std::min(first * std::exp2(earlier_retries), longest);
}

}  // namespace guide
