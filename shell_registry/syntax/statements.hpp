#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace shell_registry {

/// One command, or several that are joined by `|`.
struct Pipeline {
  /// Whether it runs in any case, or only after a success (`&&`) or a failure (`||`).
  enum class Condition { none, success, failure };

  std::string_view text;
  Condition condition = Condition::none;
  /// The program of each of its own simple commands, as written. Prefixes such as `command` are skipped.
  std::vector<std::string_view> programs;
  /// The lists in its braces, branches and loops. Those of subshells and functions are left out.
  std::vector<std::vector<Pipeline>> lists;
  /// It may set a variable by its syntax alone. `NAME=value program` sets none.
  bool assigns = false;
  bool defines_function = false;
  /// It has a subshell or a substitution.
  bool forks = false;
  bool loops = false;
  bool piped = false;
  /// It is in a list that `&` ends.
  bool background = false;
};

/// What bash parses in one go, and runs before it parses on: a line, with all that continues it.
struct Statement {
  /// From its first word to its last. The bodies of here-documents may follow.
  std::string_view text;
  /// The first word of each simple command as written, but for those in substitutions.
  std::vector<std::string_view> programs;
  std::vector<Pipeline> pipelines;
  /// Each function definition that stands outside any other and outside subshells, with its redirections.
  std::vector<std::string_view> functions;
  /// It has a pattern such as `@(a|b)`, which parses only under `extglob`.
  bool has_pattern_list = false;
};

/// What is left of a script after its last whole statement.
struct Remainder {
  enum class Kind {
    none,
    /// A quote or a compound command is still open at the end.
    unfinished,
    /// A here-document is still open at the end.
    in_here_document,
    /// Its first statement is a syntax error, or is in a form that is not known here.
    unreadable,
  };

  Kind kind = Kind::none;
  std::string_view text;
};

/// Whether the word starts as `NAME=`, `NAME+=` or `NAME[INDEX]=` does.
bool is_assignment(std::string_view word);

/// Follows bash's grammar, which covers sh and the everyday part of zsh. It gives up rather than guess.
Remainder read_statements(std::string_view script, const std::function<void(const Statement&)>& visit);

}  // namespace shell_registry
