#include <algorithm>
#include <sstream>

#include <re2/re2.h>

#include "guides/runner/scenarios/reports.hpp"

namespace guide {
namespace {

/// Text for a line or a table cell, in which nothing is markup.
std::string plain(const std::string& text) {
  // An underscore inside a word starts no emphasis, and tool names read better without a backslash.
  static const RE2 markup(R"([\\`*\[\]<>|&~$]|\b_|_\b)"), line_break(R"(\s*\n\s*)");
  std::string escaped = printable(text);
  RE2::GlobalReplace(&escaped, markup, R"(\\\0)");
  RE2::GlobalReplace(&escaped, line_break, " ");
  return escaped;
}

/// A code block whose fence is longer than any run of backticks in it.
std::string fenced(const std::string& text, const char* language = "text") {
  size_t longest = 2, run = 0;
  for (const char c : text) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
  const std::string fence(longest + 1, '`');
  return fence + language + "\n" + printable(text) + (text.ends_with('\n') ? "" : "\n") + fence + "\n\n";
}

void write_event(std::ostream& out, const Event& event, size_t number) {
  const bool failed = !std::ranges::all_of(event.checks, &Check::passed);
  out << "### Step " << number << ": " << plain(event.action) << " (" << to_string(event.time) << ")"
      << (failed ? ", FAILED" : "") << "\n\n";
  if (!event.arguments.is_null()) out << fenced(brief(event.arguments, std::string::npos), "json");
  for (const auto& note : event.notes) out << plain(note) << "\n\n";
  if (event.result.is_error) out << "An error:\n\n";
  if (!event.result.text.empty()) out << fenced(event.result.text);
  if (!event.result.data.is_null()) out << fenced(brief(event.result.data, std::string::npos), "json");
  for (const auto& check : event.checks) {
    out << (check.passed ? "- ok: " : "- **failed**: ") << plain(check.claim);
    // A model's evidence is worth reading either way.
    out << (check.passed && event.line ? "" : "; found " + plain(check.found)) << "\n";
  }
  out << (event.checks.empty() ? "" : "\n");
}

void write_scenario(std::ostream& out, const Outcome& outcome) {
  const Scenario& scenario = *outcome.scenario;
  out << "## " << to_string(outcome.status) << " " << plain(scenario.name() + " " + scenario.title) << "\n\n";
  if (!outcome.reason.empty()) out << fenced(outcome.reason);
  for (const auto& retry : outcome.retries) out << "Retried after: " << plain(retry) << "\n\n";
  size_t number = 0;
  for (const auto& event : outcome.events) write_event(out, event, ++number);
  if (!outcome.server_log.empty()) out << "### The server's log\n\n" << fenced(outcome.server_log);
}

void write_comparison(std::ostream& out, const Run& run) {
  out << "## Compared with " << plain(run.compared_with) << "\n\n";
  bool any = !run.not_rerun.empty();
  for (const auto& outcome : run.outcomes) {
    if (outcome.differences.empty()) continue;
    any = true;
    out << "- Scenario " << plain(outcome.scenario->name()) << "\n";
    for (const auto& difference : outcome.differences) out << "  - " << plain(difference) << "\n";
    if (const auto judged = describe_judgement(outcome); !judged.empty())
      out << "  - " << plain(judged) << "\n";
  }
  for (const auto& name : run.not_rerun) out << "- Scenario " << plain(name) << " is not in this run\n";
  out << (any ? "\n" : "No differences.\n\n");
}

}  // namespace

std::string markdown_report(const Run& run) {
  std::ostringstream out;
  out << "# Guide report: " << to_string(run.status()) << "\n\n" << plain(run.summary()) << ".\n\n";
  out << "- Started: " << run.started << "\n- Server: " << plain(run.server) << "\n";
  if (!run.branch.empty()) out << "- Branch: " << plain(run.branch) << "\n";
  if (!run.provider.empty())
    out << "- Provider: " << run.provider << "\n- Model: " << plain(run.model)
        << "\n- Verdicts: model-judged\n";

  out << "\n| Scenario | Title | Result | Time | Retries |\n|---|---|---|---|---|\n";
  for (const auto& outcome : run.outcomes)
    out << "| " << plain(outcome.scenario->name()) << " | " << plain(outcome.scenario->title) << " | "
        << to_string(outcome.status) << " | " << to_string(outcome.time) << " | " << outcome.retries.size()
        << " |\n";
  out << "\n";

  if (!run.compared_with.empty()) write_comparison(out, run);
  for (const auto& outcome : run.outcomes) write_scenario(out, outcome);
  return out.str();
}

}  // namespace guide
