#include "guides/runner/comparison.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "guides/driver/scratch.hpp"
#include "guides/format/text.hpp"
#include "guides/runner/reports.hpp"

namespace guide {
namespace {

constexpr size_t max_differences = 20;

using Facts = std::map<std::string, Json>;

void gather_facts(const std::string& name, const Json& value, const std::string& scratch, Facts& facts) {
  if (value.is_structured() && !value.empty()) {
    for (const auto& [key, inner] : value.items())
      if (key != "durationMs" && key != "idleSeconds" && key != "pid" && key != "outputFile")
        gather_facts(name + (value.is_array() ? "[" + key + "]" : "." + key), inner, scratch, facts);
  } else if (value.is_string() && !scratch.empty()) {
    facts[name] = boost::replace_all_copy(value.get<std::string>(), scratch, "SCRATCH");
  } else {
    facts[name] = value;
  }
}

/// What should stay the same from run to run: the status, then each step's facts by name.
Json essence(const Json& entry) {
  const std::string scratch = entry.at("scratchFolder");
  Json steps = Json::array();
  for (const Json& step : entry.at("steps")) {
    Facts facts;
    for (const char* key : {"action", "arguments", "result"})
      if (step.contains(key)) gather_facts(key, step[key], scratch, facts);
    if (step.value("isError", false)) gather_facts("error", step.at("text"), scratch, facts);
    if (!step.contains("arguments") && step.at("action") != "restart") continue;  // A model's remarks.
    steps.push_back(facts);
  }
  return {{"status", entry.at("status").get<std::string>()}, {"steps", steps}};
}

std::string shown_fact(const Json& facts, const std::string& name) {
  return facts.contains(name) ? brief(facts[name], 200) : "absent";
}

}  // namespace

Baseline::Baseline(std::filesystem::path report) {
  if (report.extension() == ".md" || report.extension() == ".xml") report.replace_extension(".json");
  try {
    const Json earlier = Json::parse(read_file(report));
    for (const Json& entry : earlier.at("scenarios")) scenarios_[entry.at("name")] = essence(entry);
  } catch (const Json::exception& error) {
    throw Mistake(report.string() + " is not a JSON report of this runner: " + error.what());
  }
}

std::vector<std::string> Baseline::differences(const Outcome& outcome) const {
  const auto found = scenarios_.find(outcome.scenario->name());
  if (found == scenarios_.end()) return {"it is not in the earlier report"};
  const Json &before = found->second, now = essence(report_entry(outcome));

  std::vector<std::string> changes;
  if (before["status"] != now["status"])
    changes.push_back("it was " + before["status"].get<std::string>() + ", and is " +
                      to_string(outcome.status));
  const size_t had = before["steps"].size(), has = now["steps"].size();
  if (had != has)
    changes.push_back("it had " + std::to_string(had) + " calls, and has " + std::to_string(has));

  for (size_t i = 0; i < std::min(had, has); ++i) {
    const Json &old_facts = before["steps"][i], &new_facts = now["steps"][i];
    Json either = old_facts;
    either.update(new_facts);
    for (const auto& item : either.items()) {
      const std::string& name = item.key();
      if (old_facts.value(name, Json()) == new_facts.value(name, Json())) continue;
      changes.push_back("call " + std::to_string(i + 1) + ": " + name + " was " +
                        shown_fact(old_facts, name) + ", and is " + shown_fact(new_facts, name));
    }
  }
  if (const size_t total = changes.size(); total > max_differences) {
    changes.resize(max_differences);
    changes.push_back("and " + std::to_string(total - max_differences) + " more");
  }
  return changes;
}

std::vector<std::string> Baseline::missing_from(const std::vector<Outcome>& outcomes) const {
  auto remaining = scenarios_;
  for (const auto& outcome : outcomes) remaining.erase(outcome.scenario->name());
  std::vector<std::string> names;
  names.reserve(remaining.size());
  for (const auto& entry : remaining) names.push_back(entry.first);
  return names;
}

}  // namespace guide
