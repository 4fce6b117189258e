// Reruns the guides under changes that must not matter.

#include <algorithm>

#include "guides/runner/format/collection.hpp"
#include "guides/runner/scenarios/schedule.hpp"
#include "guides/runner/scenarios/scripted.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace {

using guide::Json;
using guide::Scenario;

/// Scenarios tagged `slow` only wait for timers, and are left out to save their time.
void rerun_guides(std::vector<std::string> tags_left_out, const std::function<void(Scenario&)>& change) {
  tags_left_out.emplace_back("slow");
  auto scenarios = guide::load_guides({GUIDES_DIR});
  std::erase_if(scenarios, [&](const Scenario& scenario) {
    return scenario.calls.empty() ||
           std::ranges::find_first_of(scenario.tags, tags_left_out) != scenario.tags.end();
  });
  REQUIRE(scenarios.size() >= 20);
  std::ranges::for_each(scenarios, change);

  constexpr size_t at_once = 4;
  const guide::RunSettings settings{.server = {harness::built()}};
  const auto run = [&](const Scenario& scenario) { return guide::run_scripted(scenario, settings); };
  for (const auto& outcome : guide::run_all(scenarios, at_once, run)) {
    INFO(outcome.scenario->name() << ": " << outcome.reason << "\n" << outcome.server_log);
    CHECK(guide::to_string(outcome.status) == "PASS");
  }
}

std::vector<Json*> executions(Scenario& scenario) {
  std::vector<Json*> arguments;
  for (auto& call : scenario.calls)
    if (call.json.value("tool", "").starts_with("execute_shell_command"))
      arguments.push_back(&call.json["arguments"]);
  return arguments;
}

/// A created shell is never chosen unasked, so the scenario's commands must name it.
void use_created_shell(Scenario& scenario, const Json& arguments) {
  for (Json* execution : executions(scenario)) execution->emplace("shellId", "shell-1");
  const Json create = {
      {"tool", "create_shell"}, {"arguments", arguments}, {"expect", {{"shellId", "shell-1"}}}};
  scenario.calls.insert(scenario.calls.begin(), {scenario.line, create});
}

}  // namespace

TEST_CASE("the guides pass in another shell") {
  rerun_guides({"bash"}, [](Scenario& scenario) { scenario.environment["SHELL_REGISTRY_SHELL"] = "zsh"; });
}

TEST_CASE("the guides pass in a small terminal") {
  rerun_guides({"several-shells"},
               [](Scenario& scenario) { use_created_shell(scenario, {{"cols", 61}, {"rows", 13}}); });
}

TEST_CASE("the guides pass under a themed prompt") {
  harness::Fixture t;
  harness::write_file(t.home / ".bashrc", R"sh(
echo 'Welcome aboard'
THEME=on
paint() {
  local status=$?
  printf '\033]0;%s\007\033]133;D;%s\007' "$PWD" "$status"
  PS1='\n\[\033[44m\] \w \[\033[0m\] \t\n❯ '
}
PROMPT_COMMAND=paint
PS0='\033[2m(running)\033[0m\n'
PS2='… '
)sh");
  harness::has(t.start().run("echo $THEME"), {{"output", "on\n"}});
  rerun_guides({}, [&](Scenario& scenario) { scenario.environment["HOME"] = t.home; });
}

TEST_CASE("the guides pass with a comment added to each command") {
  rerun_guides({"rules"}, [](Scenario& scenario) {
    for (Json* arguments : executions(scenario))
      (*arguments)["command"] =
          "# it's a \"note\n" + (*arguments)["command"].get<std::string>() + " # $(exit 1) `!";
  });
}

TEST_CASE("the guides pass beside a busy shell") {
  const Json flood = Json::parse(R"({
    "tool": "execute_shell_command",
    "arguments": {"command": "while :; do seq 5000; sleep 0.02; done", "background": true, "waitFor": "^5000$"},
    "expect": {"shellId": "shell-2", "status": "running"}})");
  rerun_guides({"several-shells", "approval"}, [&](Scenario& scenario) {
    use_created_shell(scenario, Json::object());
    scenario.calls.insert(scenario.calls.begin() + 1, {scenario.line, flood});
  });
}
