#include "shell_registry/dialects/environment_listing.hpp"

#include <algorithm>

#include "base/escapes.hpp"
#include "base/hex.hpp"

namespace shell_registry {
namespace {

constexpr std::string_view listed_prefix = "env ";

std::string_view listed_value(std::string_view statement) {
  return statement.substr(std::min(listed_prefix.size(), statement.size()));
}

}  // namespace

std::string escaped_word(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c > '\'' && c <= '~') {
      escaped += c;
    } else {
      const auto [high, low] = base::hex_digits(c, base::HexLetters::upper);
      escaped += {'%', high, low};
    }
  }
  return escaped;
}

std::string EnvironmentListing::line_for(std::string_view name, std::string_view value) {
  return escaped_word(name) + ' ' + std::string(listed_prefix) + escaped_word(value) + '\n';
}

std::optional<std::string> EnvironmentListing::exported_value(std::string_view statement) const {
  return base::percent_decoded(listed_value(statement));
}

EnvironmentListing::Edits EnvironmentListing::edits_for(const StateChange& change) {
  Edits edits;
  for (const std::string_view name : change.variables.remove) edits.words.append(name) += ' ';
  for (const auto& [name, statement] : change.variables.set) {
    if (statement.starts_with(listed_prefix)) {
      edits.words.append(name).append("=").append(listed_value(statement)) += ' ';
    } else {
      edits.statements += statement;
    }
  }
  for (const auto& [name, statement] : change.options) edits.statements.append(statement) += '\n';
  return edits;
}

}  // namespace shell_registry
