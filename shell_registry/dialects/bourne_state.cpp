#include "shell_registry/dialects/bourne_state.hpp"

#include <set>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/state_checkpoints.hpp"
#include "shell_registry/syntax/lexer.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

/// Reads what a shell has quoted itself, and so holds no expansion.
class QuotedWords final : Lexer {
 public:
  explicit QuotedWords(std::string_view& text) : Lexer(text) {}

  std::string word() {
    std::string value;
    while (!rest_.empty() && !take(" ")) word_part(&value);
    return value;
  }

 private:
  bool expansion() override { return false; }
};

/// In `declare -x NAME=value`, `typeset -g -i10 NAME` and the like.
std::string_view declared_name(std::string_view statement) {
  base::take_until(statement, ' ');
  // zsh gives a width as a word of its own.
  while (statement.find_first_of("-+0123456789") == 0) base::take_until(statement, ' ');
  return statement.substr(0, statement.find_first_of("= "));
}

/// A line that can't be read is left out.
void for_each_statement(std::string_view listing, const std::function<void(const Statement&)>& visit) {
  while (!listing.empty()) {
    listing = read_statements(listing, visit).text;
    base::take_until(listing, '\n');
  }
}

}  // namespace

PreparedCommand BourneState::prepare(std::string_view command, const ShellState& state,
                                     std::string_view options) const {
  const bool watched = options.find('v') != std::string_view::npos ||
                       state.variables->find(" BASH_XTRACEFD=") != std::string::npos;
  PreparedCommand prepared = with_checkpoints(command, saves_all_state() ? &state : nullptr, watched);
  // Where functions can't be listed, even a builtin's name may be one.
  if (!saves_all_state()) prepared.change = Change::anything;
  return prepared;
}

std::string BourneState::save_state(std::string_view file, Change change) const {
  return "\\__sr_save " + base::single_quoted(file) + " " + std::string(name_of(change));
}

Declarations BourneState::declarations(std::string_view variables) const {
  Declarations found;
  for_each_statement(variables, [&](const Statement& statement) {
    const std::string_view name = declared_name(statement.text);
    if (!name.empty() && !is_own_variable(name)) found[name] = statement.text;
  });
  return found;
}

Declarations BourneState::aliases(std::string_view aliases) const {
  Declarations found;
  for_each_statement(aliases, [&](const Statement& statement) {
    found[statement.text.substr(0, statement.text.find('='))] = statement.text;
  });
  return found;
}

bool BourneState::is_own_variable(std::string_view name) const {
  return name.starts_with("__sr") || base::among(name, own_variables_);
}

std::optional<std::string> BourneState::exported_value(std::string_view statement) const {
  const bool has_value = statement.find('=') != std::string_view::npos;
  const std::string_view declaration = base::take_until(statement, '=');
  if (!has_value || !(declaration.starts_with("export ") || declaration.starts_with("declare -x ")))
    return std::nullopt;
  if (!statement.starts_with('(')) return QuotedWords(statement).word();

  // zsh lists a variable such as PATH by the array that is tied to it.
  if (!declaration.starts_with("export -") || declaration.find("T ") == std::string_view::npos)
    return std::nullopt;
  statement = base::trim(statement.substr(1, statement.size() - 2));
  std::vector<std::string> entries;
  while (!statement.empty()) entries.push_back(QuotedWords(statement).word());
  return base::join(entries, ":");
}

Declarations BourneState::split_functions(const ShellState& state, std::string_view opening) {
  std::set<std::string_view> unseen;
  for (std::string_view lines = *state.names; !lines.empty();) {
    const std::string_view line = base::take_until(lines, '\n');
    unseen.insert(line.starts_with("declare -") ? line.substr(line.rfind(' ') + 1) : line);
  }

  Declarations found;
  auto current = found.end();
  for (std::string_view rest = *state.functions; !rest.empty();) {
    const std::string_view from_line = rest;
    const std::string_view line = base::take_until(rest, '\n');
    std::string_view name = line.substr(0, line.size() - opening.size());
    if (name.starts_with("function ")) base::take_until(name, ' ');
    // zsh quotes an odd name.
    std::string_view quoted = name;
    const bool is_first_line =
        line.ends_with(opening) &&
        (unseen.erase(name) > 0 || (name.starts_with('\'') && unseen.erase(QuotedWords(quoted).word()) > 0));
    if (is_first_line) current = found.emplace(name, from_line).first;
    if (current != found.end()) current->second = {current->second.begin(), line.end()};
  }
  // The script's own, some of which stand in for builtins.
  std::erase_if(found,
                [](const auto& function) { return function.second.find("__sr_") != std::string_view::npos; });
  return found;
}

std::string BourneState::lines_of(const Definitions& definitions) {
  std::string text;
  for (const auto& [name, code] : definitions) text.append(code) += '\n';
  return text;
}

}  // namespace shell_registry
