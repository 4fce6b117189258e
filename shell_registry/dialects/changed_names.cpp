#include "shell_registry/dialects/changed_names.hpp"

#include <algorithm>
#include <utility>

#include <re2/re2.h>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

// These two keep the searches within some milliseconds.
constexpr std::size_t max_listing_bytes = std::size_t{1} << 20;
constexpr int max_searches = 16;

/// Setting one of these switches an option, and `_` changes with every command.
constexpr std::string_view special_variables = "_ BASH_COMPAT GLOBIGNORE IGNOREEOF POSIXLY_CORRECT ignoreeof";

/// A word with the blanks after it. It expands nothing but whole variables and sums.
const RE2& simple_word() {
  static const std::string expansion = R"(\$\w+|\$\{\w+\}|\$\(\([\w +*/%-]*\)\))";
  static const RE2 word(R"(((?:[^\s'"\\$`;&|<>()]|\\.|'[^']*'|"(?:[^"\\$`]|\\.|)" + expansion + R"()*"|)" +
                        expansion + R"()+)(?:[ \t]+|$))");
  return word;
}

}  // namespace

ChangedNames::ChangedNames(const ShellState& state) : listing_(*state.variables) {
  if (state.room_for_updates > 0 && listing_.size() <= max_listing_bytes) searches_left_ = max_searches;
}

void ChangedNames::add(std::string_view pipeline) {
  if (std::exchange(latest_, pipeline).data() == pipeline.data()) return;
  if (searches_left_ >= 0 && !take(pipeline)) give_up();
}

std::string ChangedNames::list() const {
  std::string list;
  for (const std::string_view name : names_) list.append(",").append(name);
  return searches_left_ >= 0 ? list : "";
}

/// Adds the names that a `cd`, an `export` or bare assignments set. False for any other pipeline.
bool ChangedNames::take(std::string_view pipeline) {
  static const RE2 assignment(R"(([A-Za-z_]\w*)(?:\+?=.*)?)", RE2::Latin1);
  const std::string_view program = pipeline.substr(0, pipeline.find(' '));
  const bool is_builtin = program == "cd" || program == "export";
  re2::StringPiece rest = is_builtin ? base::trim(pipeline.substr(program.size())) : pipeline;
  for (re2::StringPiece word, name; !rest.empty();) {
    if (!RE2::Consume(&rest, simple_word(), &word) || !assigns_nothing(word)) return false;
    if (program == "cd") continue;
    if (!RE2::FullMatch(word, assignment, &name) || (!is_builtin && name == word) || !take_name(name))
      return false;
  }
  return program != "cd" || take_name("OLDPWD");
}

bool ChangedNames::take_name(std::string_view name) {
  if (std::ranges::count(names_, name) > 0) return true;
  names_.push_back(name);
  return is_plain(name, false);
}

/// Whether expanding the word is sure to assign to no variable. `$((x))` evaluates the text in x, which could
/// assign to any other, so x must hold a plain number.
bool ChangedNames::assigns_nothing(std::string_view word) {
  static const RE2 sum(R"(\$\(\(([^)]*))");
  static const RE2 operand(R"((\+\+|--)|\b([A-Za-z_]\w*))");
  for (re2::StringPiece rest = word, terms, step, name; RE2::FindAndConsume(&rest, sum, &terms);) {
    while (RE2::FindAndConsume(&terms, operand, &step, &name)) {
      if (!step.empty() || std::ranges::count(names_, std::string_view(name)) > 0 || !is_plain(name, true))
        return false;
    }
  }
  return true;
}

/// Whether the variable is unset, or has no attribute but `export`. With `and_number`, its value must also be
/// a number. Another variable's value that looks like this one's declaration can only make the answer false.
bool ChangedNames::is_plain(std::string_view name, bool and_number) {
  static const RE2 number(R"((?:="-?\d*")?\n)");
  if (--searches_left_ < 0 || base::among(name, special_variables)) return false;
  const std::string word = " " + std::string(name);
  for (auto at = listing_.find(word); at != std::string_view::npos; at = listing_.find(word, at + 1)) {
    const std::string_view before = listing_.substr(0, at);
    re2::StringPiece after = listing_.substr(at + word.size());
    if (!after.starts_with("=") && !after.starts_with("\n")) continue;
    if (!before.ends_with("declare --") && !before.ends_with("declare -x")) return false;
    if (and_number && !RE2::Consume(&after, number)) return false;
  }
  return true;
}

}  // namespace shell_registry
