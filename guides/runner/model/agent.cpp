#include "guides/runner/model/agent.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "guides/runner/format/input_files.hpp"
#include "guides/runner/model/prompts.hpp"

namespace guide {
namespace {

std::string briefing(const Scenario& scenario) {
  std::string text = "Scenario " + scenario.id + ": " + scenario.title + "\n";
  if (!scenario.task.empty()) text += "\nTask:\n" + scenario.task + "\n";
  if (!scenario.expected_behavior.empty())
    text += "\nExpected behavior:\n" + scenario.expected_behavior + "\n";
  text += "\nSuccess criteria:\n";
  int number = 0;
  for (const auto& criterion : scenario.criteria) text += std::to_string(++number) + ". " + criterion + "\n";
  return text;
}

/// A criterion passes if the verdict has an entry for it, and each of its entries says `true`.
Check check_criterion(const Json& verdict, size_t number, const std::string& criterion) {
  Check check{"criterion " + std::to_string(number) + " (" + criterion + ")", false, "no verdict on it"};
  for (const Json& entry : verdict.is_object() ? verdict.value("criteria", Json()) : Json()) {
    if (!entry.is_object() || entry.value("number", Json()) != number) continue;
    check.passed = entry.value("passed", Json()) == true;
    check.found = (check.passed ? "it met (model-judged): " : "it unmet (model-judged): ") +
                  optional_text(entry, "evidence");
    if (!check.passed) break;
  }
  return check;
}

class Agent {
 public:
  Agent(ScenarioRun& scenario_run, Outcome& outcome, const ModelSettings& settings, const Keys& keys)
      : scenario_run_(scenario_run),
        outcome_(outcome),
        scenario_(*outcome.scenario),
        settings_(settings),
        keys_(keys),
        tools_(scenario_run.client().result("tools/list").at("tools")) {}

  void work() {
    Json offered = tools_;
    offered.push_back(Json::parse(prompts::verdict_tool));
    const std::string system = std::string(prompts::tester) + "\n\nThe server's instructions:\n" +
                               optional_text(scenario_run_.client().initialized(), "instructions");
    Conversation conversation(settings_, keys_, system,
                              scenario_run_.placeholders().fill(briefing(scenario_)), offered);

    for (int step = 0; step < settings_.max_steps; ++step) {
      const auto began = Clock::now();
      const Turn turn = conversation.next(scenario_run_.deadline(), outcome_.retries);
      outcome_.events.push_back(
          {.action = "model reply", .result = {.text = turn.text}, .time = Clock::now() - began});
      if (turn.uses.empty()) return outcome_.fail("no verdict: the model stopped (" + turn.stop_reason + ")");

      // A verdict can't rest on calls of the same reply: their results have not been seen.
      const bool has_seen_results = used_server_;
      std::vector<ToolAnswer> answers;
      for (const auto& use : turn.uses) {
        Event& event = outcome_.events.emplace_back(Event{use.tool, use.arguments});
        if (turn.cut_off) {
          event.result = {
              .is_error = true,
              .text = "Not run: your reply was cut off (" + turn.stop_reason + "). Send a shorter one."};
        } else if (use.tool == "report_verdict") {
          return take_verdict(event, has_seen_results);
        } else {
          carry_out(event);
        }
        answers.push_back({use.id, event.result.text, event.result.is_error});
      }
      conversation.answer(answers);
    }
    outcome_.fail("no verdict within the step limit of " + std::to_string(settings_.max_steps));
  }

 private:
  void carry_out(Event& event) {
    if (!event.arguments.is_object()) {
      event.result = {.is_error = true, .text = "The arguments must be a JSON object."};
      return;
    }
    scenario_run_.call(event, [&] {
      const size_t question = answered_++;
      return question < scenario_.approvals.size() && scenario_.approvals[question];
    });
    event.result.text = keys_.redact(event.result.text);
    event.result.data = keys_.redact_all(event.result.data);
    used_server_ |=
        std::ranges::any_of(tools_, [&](const Json& tool) { return tool.at("name") == event.action; });
  }

  void take_verdict(Event& event, bool has_seen_results) {
    event.checks.push_back(
        {"tool use before the verdict", has_seen_results, has_seen_results ? "some" : "no tool use"});
    size_t number = 0;
    for (const auto& criterion : scenario_.criteria)
      event.checks.push_back(
          check_criterion(event.arguments, ++number, scenario_run_.placeholders().fill(criterion)));
    if (auto failures = describe_failures(event.checks); !failures.empty())
      outcome_.fail(std::move(failures));
  }

  ScenarioRun& scenario_run_;
  Outcome& outcome_;
  const Scenario& scenario_;
  const ModelSettings& settings_;
  const Keys& keys_;
  const Json tools_;
  bool used_server_ = false;
  size_t answered_ = 0;
};

}  // namespace

Outcome run_with_model(const Scenario& scenario, const RunSettings& run_settings,
                       const ModelSettings& settings, const Keys& keys) {
  if (scenario.criteria.empty())
    return {.scenario = &scenario,
            .status = Status::skipped,
            .reason = "it has no success criteria for a model to judge"};
  return ScenarioRun::perform(scenario, run_settings, [&](ScenarioRun& scenario_run, Outcome& outcome) {
    Agent(scenario_run, outcome, settings, keys).work();
  });
}

void judge_differences(Outcome& outcome, Seconds timeout, const ModelSettings& settings, const Keys& keys) {
  try {
    const std::string prompt = briefing(*outcome.scenario) + "\nDifferences from the earlier run:\n- " +
                               printable(base::join(outcome.differences, "\n- "));
    const Turn turn = Conversation(settings, keys, prompts::comparer, prompt,
                                   Json::array({Json::parse(prompts::comparison_tool)}))
                          .next(timeout, outcome.retries);
    outcome.judgement = "the model did not call report_comparison. " + turn.text;
    for (const auto& use : turn.uses) {
      if (turn.cut_off || !use.arguments.contains("matters") || !use.arguments["matters"].is_boolean())
        continue;
      outcome.differences_matter = use.arguments["matters"].get<bool>();
      outcome.judgement = optional_text(use.arguments, "reason");
    }
  } catch (const std::runtime_error& error) {
    outcome.judgement = error.what();
  }
}

}  // namespace guide
