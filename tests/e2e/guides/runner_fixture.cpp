#include "tests/e2e/guides/runner_fixture.hpp"

#include <re2/re2.h>

namespace harness {

Json GuideRun::scenario(const std::string& id) const {
  for (const Json& entry : report.value("scenarios", Json()))
    if (entry["id"] == id) return entry;
  throw std::runtime_error("no scenario " + id + " was reported:\n" + console);
}

guide::Launch RunnerFixture::runner(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), built("shell-registry-guide"));
  return launch(std::move(arguments));
}

GuideRun RunnerFixture::run(std::vector<std::string> arguments) {
  const auto finished = guide::run_program(runner(std::move(arguments)), "", Seconds(300));
  GuideRun result{finished.status, finished.output + finished.errors};
  if (std::string stem;
      RE2::PartialMatch(finished.output, R"((?m)^Reports: (.*)\.\{md,json,xml\}$)", &stem)) {
    result.stem = work / stem;
    result.markdown = read_file(result.stem.string() + ".md");
    result.junit = read_file(result.stem.string() + ".xml");
    result.report = Json::parse(read_file(result.stem.string() + ".json"));
  }
  return result;
}

std::string heading(const std::string& id) {
  return "### Scenario " + id + ": Title " + id + "\n";
}

std::string block(const std::string& json) {
  return "```json call\n" + json + "\n```\n";
}

std::string one_call(const std::string& id, const std::string& command, const std::string& output) {
  const Json call = {{"tool", "execute_shell_command"},
                     {"arguments", {{"command", command}}},
                     {"expect", {{"output", output}}}};
  return heading(id) + block(call.dump());
}

}  // namespace harness
