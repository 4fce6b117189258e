#include "guides/runner/scenarios/console.hpp"

#include <sstream>

namespace guide {
namespace {

void indent(std::ostream& out, const std::string& margin, const std::string& text) {
  std::istringstream lines(printable(text));
  for (std::string line; std::getline(lines, line);) out << margin << line << "\n";
}

void show_event(std::ostream& out, const Event& event, Detail detail) {
  out << "\n";
  indent(out, "  > ", event.action + (event.arguments.is_null() ? "" : " " + brief(event.arguments)));
  for (const auto& note : event.notes) indent(out, "    ", note);
  indent(out, "    | ", event.result.text);
  if (detail != Detail::everything) return;
  if (!event.result.data.is_null()) indent(out, "    ", brief(event.result.data, std::string::npos));
  for (const auto& check : event.checks) indent(out, check.passed ? "    ok: " : "    FAILED: ", check.claim);
}

}  // namespace

std::string Console::render(const Outcome& outcome) {
  const Scenario& scenario = *outcome.scenario;
  std::ostringstream out;
  out << "[" << ++done_ << "/" << total_ << "] " << to_string(outcome.status) << " "
      << printable(scenario.name() + " " + scenario.title) << " (" << to_string(outcome.time) << ")\n";
  if (detail_ != Detail::verdict)
    for (const auto& event : outcome.events) show_event(out, event, detail_);
  if (detail_ == Detail::everything) indent(out, "  server: ", outcome.server_log);
  for (const auto& retry : outcome.retries) indent(out, "    ", "retried after: " + retry);
  indent(out, "    ", outcome.reason);
  for (const auto& difference : outcome.differences) indent(out, "    ", "changed: " + difference);
  indent(out, "    ", describe_judgement(outcome));
  out << (detail_ == Detail::verdict ? "" : "\n");
  return out.str();
}

}  // namespace guide
