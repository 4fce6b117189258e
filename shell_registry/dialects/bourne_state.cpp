#include "shell_registry/dialects/bourne_state.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "base/ascii.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/state_checkpoints.hpp"
#include "shell_registry/syntax/lexer.hpp"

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

/// Takes a line, with those that its quotes go on in, off the front of a shell's listing of variables or
/// aliases. Returns it as the parts before and from its first `=`.
std::pair<std::string_view, std::string_view> take_assignment(std::string_view& listing) {
  const std::size_t size = listing.size();
  std::size_t at = 0;
  while (at < size && listing[at] != '=' && listing[at] != '\n') ++at;
  const std::size_t equals = at;
  const auto skip_escaping_quotes = [&](char closer) {
    for (++at; at < size && listing[at] != closer; ++at) {
      // zsh writes the byte 28 as `\C-\`.
      if (listing[at] == '\\') at += closer == '\'' && listing.substr(at).starts_with(R"(\C-)") ? 3 : 1;
    }
  };
  for (; at < size && listing[at] != '\n'; ++at) {
    if (listing[at] == '\\') {
      ++at;
    } else if (listing[at] == '"' || (listing[at] == '$' && listing.substr(at).starts_with("$'"))) {
      skip_escaping_quotes(listing[at] == '"' ? '"' : listing[++at]);
    } else if (listing[at] == '\'') {
      at = std::min(listing.find('\'', at + 1), size);
    }
  }
  const std::string_view line = listing.substr(0, at);
  listing.remove_prefix(std::min(at + 1, size));
  return {line.substr(0, equals), line.substr(equals)};
}

/// In `declare -x NAME`, `typeset -g -i10 NAME` and the like.
std::string_view declared_name(std::string_view declaration) {
  base::take_until(declaration, ' ');
  // zsh gives a width as a word of its own.
  while (!declaration.empty() &&
         (declaration[0] == '-' || declaration[0] == '+' || base::is_digit(declaration[0])))
    base::take_until(declaration, ' ');
  return base::take_until(declaration, ' ');
}

}  // namespace

PreparedCommand BourneState::prepare(std::string_view command, const ShellState& state,
                                     std::string_view options) const {
  const bool watched =
      options.find('v') != std::string_view::npos || state.variables->find("XTRACEFD=") != std::string::npos;
  PreparedCommand prepared =
      with_checkpoints(command, saves_all_state() ? &state : nullptr, watched,
                       state.traps_signals() ? Change::variables : Change::nothing, changed_names(state));
  // Where functions can't be listed, even a builtin's name may be one.
  if (!saves_all_state()) prepared.change = Change::anything;
  return prepared;
}

std::string BourneState::save_state(std::string_view file, Change change) const {
  return "\\__sr_save " + base::single_quoted(file) + " " + std::string(name_of(change));
}

Declaration BourneState::take_variable(std::string_view& variables) const {
  const auto [declaration, value] = take_assignment(variables);
  const std::string_view name = declared_name(declaration);
  // The environment can hold names that no shell can assign to, and those are left out. zsh takes any letter,
  // including those outside ASCII.
  const bool is_name =
      std::ranges::all_of(name, [](char byte) { return base::is_name_part(byte) || (byte & 0x80) != 0; });
  return {is_name ? name : "", {declaration.begin(), value.end()}};
}

Declarations BourneState::aliases(std::string_view aliases) const {
  std::vector<Declaration> found;
  while (!aliases.empty()) {
    const auto [declaration, value] = take_assignment(aliases);
    if (!value.empty()) found.emplace_back(declaration, std::string_view(declaration.begin(), value.end()));
  }
  return Declarations(std::move(found));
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

  std::vector<Declaration> found;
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
    if (is_first_line) found.emplace_back(name, from_line);
    if (!found.empty()) found.back().second = {found.back().second.begin(), line.end()};
  }
  // Leave out the script's own functions, some of which stand in for builtins. Also leave out TRAPEXIT and
  // zshexit, which are zsh's other names for an EXIT trap, and a function named `builtin`, which would take
  // over the rest of a restore.
  std::erase_if(found, [](const Declaration& function) {
    return function.second.find("__sr_") != std::string_view::npos ||
           base::among(function.first, "TRAPEXIT builtin zshexit");
  });
  return Declarations(std::move(found));
}

std::string BourneState::lines_of(const Declarations& declarations, std::string_view prefix) {
  std::string text;
  for (const auto& [name, code] : declarations) text.append(prefix).append(code) += '\n';
  return text;
}

}  // namespace shell_registry
