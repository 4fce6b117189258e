#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace shell_registry {

/// What bash parses in one go, and runs before it parses on: a line, with all that continues it.
struct Statement {
  /// From its first word to its last. The bodies of here-documents may follow.
  std::string_view text;
  /// It ends with `;` or `&`.
  bool terminated = false;
  /// The first word of each simple command as written, but for those in substitutions.
  std::vector<std::string_view> programs;
  /// It may set a variable or define a function by its syntax alone.
  bool assigns = false;
  /// It has a pattern such as `@(a|b)`, which parses only under `extglob`.
  bool has_pattern_list = false;
};

/// What is left of a script after its last whole statement.
struct Remainder {
  enum class Kind {
    none,
    /// A quote or a compound command is still open at the end.
    unfinished,
    /// A here-document is.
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
