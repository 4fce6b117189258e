#include "guides/runner/scenarios/outcome.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include <re2/re2.h>

namespace guide {

size_t Run::count(Status status) const {
  return std::ranges::count(outcomes, status, &Outcome::status);
}

std::string Run::summary() const {
  std::string text = std::to_string(count(Status::passed)) + " passed";
  for (const auto& [status, words] : {std::pair{Status::failed, " failed"},
                                      {Status::known_failure, " known to fail"},
                                      {Status::skipped, " skipped"}})
    if (count(status) > 0) text += ", " + std::to_string(count(status)) + words;
  text += " in " + to_string(time);
  return provider.empty() ? text : text + ", model-judged by " + provider + " " + model;
}

std::string to_string(Status status) {
  switch (status) {
    case Status::passed:
      return "PASS";
    case Status::failed:
      return "FAIL";
    case Status::skipped:
      return "SKIP";
    case Status::known_failure:
      break;
  }
  return "KNOWN";
}

std::string to_string(Seconds time) {
  std::ostringstream text;
  if (time < Seconds(1))
    text << std::fixed << std::setprecision(1) << time.count() * 1000 << " ms";
  else
    text << std::fixed << std::setprecision(2) << time.count() << " s";
  return text.str();
}

std::string describe_step(const Outcome& outcome) {
  const Event& event = outcome.events.back();
  return outcome.scenario->file.string() + ":" + std::to_string(event.line) + ": step " +
         std::to_string(outcome.events.size()) + " (" + event.action + ")";
}

std::string describe_judgement(const Outcome& outcome) {
  if (!outcome.differences_matter) return outcome.judgement.empty() ? "" : "Not judged: " + outcome.judgement;
  return (*outcome.differences_matter ? "Matters (model-judged): " : "Does not matter (model-judged): ") +
         outcome.judgement;
}

std::string printable(const std::string& text) {
  static const RE2 up_to_control(R"((?s)(.*?)([\x00-\x08\x0b-\x1f\x7f-\x9f\x{fffe}\x{ffff}]))");
  const std::string valid = Json::parse(brief(text, std::string::npos));
  std::string shown, before, control;
  re2::StringPiece rest(valid);
  while (RE2::Consume(&rest, up_to_control, &before, &control)) {
    const std::string quoted = Json(control).dump(-1, ' ', true);
    shown.append(before).append(quoted, 1, quoted.size() - 2);
  }
  return shown.append(rest.data(), rest.size());
}

}  // namespace guide
