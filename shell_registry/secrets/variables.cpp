#include "shell_registry/secrets/variables.hpp"

#include "base/ascii.hpp"
#include "base/escapes.hpp"
#include "base/strings.hpp"
#include "shell_registry/secrets/names.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

char take_first(std::string_view& text) {
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

void take_quoted(std::string_view& text, char closer, std::string_view escapable, std::string& value) {
  while (!text.empty()) {
    const char next = take_first(text);
    if (next == closer) return;
    value += next == '\\' && text.find_first_of(escapable) == 0 ? take_first(text) : next;
  }
}

void take_dollar_quoted(std::string_view& text, std::string& value) {
  while (!text.empty()) {
    const char next = take_first(text);
    if (next == '\'') return;
    if (next == '\\') {
      base::take_escape(text, value);
    } else {
      value += next;
    }
  }
}

/// Takes a word off the front of `text`, and returns it without its quotes. It expands nothing.
std::string take_word(std::string_view& text, bool is_fish = false) {
  std::string value;
  while (!text.empty() && std::string_view(" \t\n;&|<>()").find(text.front()) == std::string_view::npos) {
    const char next = take_first(text);
    if (next == '\'') {
      take_quoted(text, '\'', is_fish ? "'\\" : "", value);
    } else if (next == '"') {
      take_quoted(text, '"', "$`\"\\", value);
    } else if (next == '$' && text.starts_with('\'')) {
      take_first(text);
      take_dollar_quoted(text, value);
    } else if (next != '\\' || text.empty()) {
      value += next;
    } else if (is_fish && base::is_letter(text.front())) {
      base::take_escape(text, value);
    } else {
      value += take_first(text);
    }
  }
  return value;
}

}  // namespace

bool names_secret(std::string_view name) {
  return telling_of(name) != Telling::not_at_all;
}

std::string declared_value(std::string_view name, std::string_view statement) {
  // PowerShell's script percent-encodes the value.
  if (statement.starts_with("env ")) return base::percent_decoded(statement.substr(statement.find(' ') + 1));
  const bool is_fish = statement.starts_with("set ");
  const std::string before = ' ' + std::string(name) + (is_fish ? ' ' : '=');
  const auto at = statement.find(before);
  statement.remove_prefix(at == std::string_view::npos ? statement.size() : at + before.size());
  return take_word(statement, is_fish);
}

std::vector<std::pair<std::string_view, std::string>> secret_assignments(std::string_view script) {
  std::vector<std::pair<std::string_view, std::string>> found;
  read_statements(script, [&](const Statement& statement) {
    const std::string_view text = statement.text;
    for (auto equals = text.find('='); equals != std::string_view::npos;
         equals = text.find('=', equals + 1)) {
      std::string_view before = text.substr(0, equals);
      while (!before.empty() && base::is_name_part(before.back())) before.remove_suffix(1);
      const std::string_view name = text.substr(before.size(), equals - before.size());
      // Further on in a line, a name in small letters is more often code, as in `sorted(a, key=str.lower)`.
      const bool is_variable =
          before.empty() || before.ends_with("export ") || before.ends_with("; ") ||
          (std::string_view(" \t\n;").find(before.back()) != std::string_view::npos && is_in_capitals(name));
      if (!is_variable || !names_secret(name)) continue;
      std::string_view rest = text.substr(equals + 1);
      std::string value = take_word(rest);
      const std::string_view written = text.substr(equals + 1, text.size() - rest.size() - equals - 1);
      const bool in_single_quotes = written.starts_with('\'') && written.size() == value.size() + 2;
      if (!rest.starts_with('(') &&
          (in_single_quotes || written.find_first_of("$`") == std::string_view::npos))
        found.emplace_back(name, std::move(value));
      equals += written.size();
    }
  });
  return found;
}

}  // namespace shell_registry
