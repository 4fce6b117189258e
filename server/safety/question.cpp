#include "server/safety/question.hpp"

#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace server {
namespace {

/// What is sure to be seen of a subject, in a dialog on a narrow terminal.
constexpr std::size_t rows_shown = 3;
constexpr std::size_t row_bytes = 72;
constexpr std::size_t destructive_part_bytes = 120;

std::string size_and_hazard(const Question& question, std::size_t lines) {
  std::string text =
      '[' + base::counted(lines, "line") + ", " + base::counted(question.subject.size(), "byte");
  if (const Hazard& hazard = question.hazard) {
    const std::string_view part = hazard->command.empty() ? hazard->kind : hazard->command;
    text += "; destructive: " + base::visible(base::clip(part, destructive_part_bytes));
  }
  return text + ']';
}

}  // namespace

std::string wording(const Question& question) {
  std::vector<std::string> lines;
  std::size_t rows = 0;
  for (std::string_view rest = question.subject; !rest.empty();) {
    lines.push_back(base::visible(base::take_until(rest, '\n')));
    rows += 1 + lines.back().size() / row_bytes;
  }
  if (rows > rows_shown) lines.insert(lines.begin(), size_and_hazard(question, lines.size()));

  // Further lines are indented, so that none can pass for the question or a fact.
  std::string text = base::join(lines, "\n  ").append("\n").append(question.ask);
  if (question.hazard) text.append(" It looks destructive (").append(question.hazard->kind).append(").");
  for (const auto& fact : question.facts) text += "\n" + base::visible(fact);
  return text;
}

}  // namespace server
