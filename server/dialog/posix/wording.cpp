#include "server/dialog/posix/wording.hpp"

#include <algorithm>
#include <string_view>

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
  const std::string line = std::string(label) + ": " + without_middle(base::visible(text), max_bytes);
  std::string rows;
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view row = base::utf8::first(rest, row_characters);
    rows.append(rows.empty() ? "\n" : "\n    ").append(row);
    rest.remove_prefix(row.size());
  }
  return rows;
}

}  // namespace

std::string wording(const shell_registry::Prompt& prompt, std::size_t command_bytes) {
  const std::size_t fact_bytes = std::min(command_bytes / 2, max_fact_bytes);
  std::string text = "The agent's command asks for input, and will get your answer. Read it first.\n";
  if (base::visible(prompt.command).size() > command_bytes) {
    text += "WARNING: the command has " + base::counted(prompt.command.size(), "byte") +
            ", so its middle is not shown.\n";
  }
  text += labelled("Command", prompt.command, command_bytes);
  if (!prompt.typed.empty()) text += labelled("The agent has typed into it", prompt.typed, fact_bytes);
  if (prompt.inside) text += labelled("On", *prompt.inside, fact_bytes);
  text += labelled("Directory", prompt.directory, fact_bytes);
  return text + '\n' + labelled("It asks", base::trim(prompt.text), fact_bytes);
}

}  // namespace server::dialog
