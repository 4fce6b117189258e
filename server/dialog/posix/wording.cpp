#include "server/dialog/posix/wording.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace server::dialog {
namespace {

constexpr std::size_t max_fact_bytes = 250;
constexpr std::size_t row_characters = 120;

std::string without_middle(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  std::string_view head = text.substr(0, max_bytes / 2);
  head.remove_suffix(base::utf8::unfinished_length(head));
  const std::string_view tail = base::utf8::last(text.substr(text.size() - max_bytes / 2), max_bytes);
  return std::string(head).append(" [...] ").append(tail);
}

/// Several dialogs do not wrap a long line, whose end would then be off the screen. Further rows are
/// indented, so that none can pass for a label.
std::string labelled(std::string_view label, std::string_view text, std::size_t max_bytes) {
  const std::string line = std::string(label) + ": " + without_middle(text, max_bytes);
  std::string rows;
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view row = base::utf8::first(rest, row_characters);
    rows.append(rows.empty() ? "\n" : "\n    ").append(row);
    rest.remove_prefix(row.size());
  }
  return rows;
}

}  // namespace

Wording::Wording(shell_registry::Prompt prompt)
    : whole_command_bytes_(prompt.command.size()), escaped_(std::move(prompt)) {
  for (std::string* fact : {&escaped_.command, &escaped_.typed, &escaped_.directory})
    *fact = base::visible(*fact);
  if (escaped_.inside) escaped_.inside = base::visible(*escaped_.inside);
  escaped_.text = base::visible(base::trim(escaped_.text));
}

std::string Wording::text(std::size_t command_bytes) const {
  const std::size_t fact_bytes = std::min(command_bytes / 2, max_fact_bytes);
  std::string lines = "The agent's command asks for input, and will get your answer. Read it first.\n";
  if (escaped_.command.size() > command_bytes) {
    lines += "WARNING: the command has " + base::counted(whole_command_bytes_, "byte") +
             ", so its middle is not shown.\n";
  }
  lines += labelled("Command", escaped_.command, command_bytes);
  if (!escaped_.typed.empty()) lines += labelled("The agent has typed into it", escaped_.typed, fact_bytes);
  if (escaped_.inside) lines += labelled("On", *escaped_.inside, fact_bytes);
  lines += labelled("Directory", escaped_.directory, fact_bytes);
  return lines + '\n' + labelled("It asks", escaped_.text, fact_bytes);
}

}  // namespace server::dialog
