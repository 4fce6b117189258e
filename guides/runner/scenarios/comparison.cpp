#include "guides/runner/scenarios/comparison.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <re2/re2.h>

#include "guides/runner/client/scratch.hpp"
#include "guides/runner/format/input_files.hpp"
#include "guides/runner/scenarios/reports.hpp"

namespace guide {
namespace {

constexpr size_t max_differences = 20;

using Facts = std::map<std::string, Json>;

void gather_facts(const std::string& name, const Json& value, const std::string& scratch, Facts& facts) {
  if (value.is_structured() && !value.empty()) {
    for (const auto& [key, inner] : value.items()) {
      if (key == "durationMs" || key == "idleSeconds" || key == "pid" || key == "outputFile") continue;
      const std::string step = value.is_array() ? "[" + key + "]" : "." + key;
      gather_facts(name + step, inner, scratch, facts);
    }
  } else if (value.is_string() && !scratch.empty()) {
    static const RE2 pid(R"(\b(pid|attach) \d+)");
    std::string text = boost::replace_all_copy(value.get<std::string>(), scratch, "SCRATCH");
    RE2::GlobalReplace(&text, pid, R"(\1 PID)");
    facts[name] = text;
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

/// Two texts are shown from the first line in which they differ.
std::string describe_change(Json before, Json now) {
  if (before.is_string() && now.is_string()) {
    auto &old_text = before.get_ref<std::string&>(), &new_text = now.get_ref<std::string&>();
    const size_t same = std::ranges::mismatch(old_text, new_text).in1 - old_text.begin();
    if (const size_t end = old_text.substr(0, same).rfind('\n'); end != std::string::npos)
      for (auto* text : {&old_text, &new_text}) text->replace(0, end, "...");
  }
  const auto shown = [](const Json& value) { return value.is_null() ? "absent" : brief(value); };
  return "was " + shown(before) + ", and is " + shown(now);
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
      const Json was = old_facts.value(item.key(), Json()), is = new_facts.value(item.key(), Json());
      if (was != is)
        changes.push_back("call " + std::to_string(i + 1) + ": " + item.key() + " " +
                          describe_change(was, is));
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
