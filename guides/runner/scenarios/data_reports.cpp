#include <sstream>

#include <boost/algorithm/string/replace.hpp>

#include "guides/runner/scenarios/reports.hpp"

namespace guide {
namespace {

Json report_entry(const Event& event) {
  Json entry = {{"action", event.action}, {"seconds", event.time.count()}, {"text", event.result.text}};
  if (!event.arguments.is_null())
    entry.update({{"arguments", event.arguments}, {"isError", event.result.is_error}});
  if (!event.result.data.is_null()) entry["result"] = event.result.data;
  if (event.line) entry["line"] = event.line;
  if (!event.notes.empty()) entry["notes"] = event.notes;
  for (const auto& check : event.checks)
    entry["checks"].push_back({{"claim", check.claim}, {"passed", check.passed}, {"found", check.found}});
  return entry;
}

std::string xml(const std::string& text) {
  std::string escaped = printable(text);
  for (const auto& [raw, entity] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\n", "&#10;"}})
    boost::replace_all(escaped, raw, entity);
  return escaped;
}

std::string attribute(const char* name, const std::string& value) {
  return std::string(" ") + name + "=\"" + xml(value) + "\"";
}

void write_test_case(std::ostream& out, const Outcome& outcome) {
  const Scenario& scenario = *outcome.scenario;
  out << "    <testcase" << attribute("classname", scenario.guide)
      << attribute("name", scenario.name() + " " + scenario.title) << attribute("file", scenario.file)
      << attribute("time", std::to_string(outcome.time.count())) << ">\n";
  if (outcome.status == Status::failed)
    out << "      <failure" << attribute("message", outcome.reason) << ">" << xml(outcome.reason)
        << "</failure>\n";
  else if (outcome.status != Status::passed)
    out << "      <skipped" << attribute("message", outcome.reason) << "/>\n";
  if (!outcome.retries.empty()) {
    out << "      <system-out>";
    for (const auto& retry : outcome.retries) out << xml("retried after: " + retry + "\n");
    out << "</system-out>\n";
  }
  out << "    </testcase>\n";
}

}  // namespace

Json report_entry(const Outcome& outcome) {
  const Scenario& scenario = *outcome.scenario;
  Json entry = {{"name", scenario.name()},
                {"file", scenario.file.string()},
                {"id", scenario.id},
                {"title", scenario.title},
                {"status", to_string(outcome.status)},
                {"seconds", outcome.time.count()},
                {"scratchFolder", outcome.scratch_folder},
                {"steps", Json::array()}};
  for (const auto& event : outcome.events) entry["steps"].push_back(report_entry(event));
  if (!outcome.reason.empty()) entry["reason"] = outcome.reason;
  if (!outcome.retries.empty()) entry["retries"] = outcome.retries;
  if (!outcome.differences.empty()) entry["differences"] = outcome.differences;
  if (outcome.differences_matter) entry["differencesMatter"] = *outcome.differences_matter;
  if (!outcome.judgement.empty()) entry["judgement"] = outcome.judgement;
  return entry;
}

std::string json_report(const Run& run) {
  Json report = {{"status", to_string(run.status())},
                 {"started", run.started},
                 {"seconds", run.time.count()},
                 {"server", run.server},
                 {"verdicts", run.provider.empty() ? "scripted" : "model-judged"}};
  if (!run.branch.empty()) report["branch"] = run.branch;
  if (!run.provider.empty()) report.update({{"provider", run.provider}, {"model", run.model}});
  if (!run.compared_with.empty())
    report.update({{"comparedWith", run.compared_with}, {"notRerun", run.not_rerun}});
  for (const auto& outcome : run.outcomes) report["scenarios"].push_back(report_entry(outcome));
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string junit_report(const Run& run) {
  const std::string totals =
      attribute("tests", std::to_string(run.outcomes.size())) +
      attribute("failures", std::to_string(run.count(Status::failed))) + attribute("errors", "0") +
      attribute("skipped", std::to_string(run.count(Status::skipped) + run.count(Status::known_failure))) +
      attribute("time", std::to_string(run.time.count()));
  const std::string name =
      run.provider.empty() ? "guides" : "guides, model-judged by " + run.provider + " " + run.model;

  std::ostringstream out;
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" << totals << ">\n  <testsuite"
      << attribute("name", name) << attribute("timestamp", run.started) << totals << ">\n";
  for (const auto& outcome : run.outcomes) write_test_case(out, outcome);
  out << "  </testsuite>\n</testsuites>\n";
  return out.str();
}

}  // namespace guide
