#pragma once

// A copy gets what commands have changed in its source, on top of what its own start-up has set. So a value
// that is made for each shell, such as the socket of an ssh-agent that an rc file starts, stays its own.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry {

using Names = std::set<std::string, std::less<>>;
using Environment = std::map<std::string, std::string, std::less<>>;

/// What tells the work of a shell's commands from that of its start-up.
struct Baseline {
  ShellState state;
  /// By name, the statements of the variables that it has since taken from a new client, or nothing for one
  /// that has gone. They count as part of `state`.
  std::map<std::string, std::string, std::less<>> adopted;
  /// A line for each variable that counts as a command's work even if it is as in `state`.
  SharedText chosen = std::make_shared<const std::string>();
};

struct StateHistory {
  const Baseline& start;
  const ShellState& now;
};

/// What gives one shell the state of another.
struct Merge {
  StateChange change;
  /// A line for each variable that has come from the source.
  std::string chosen;
  /// The kinds of things that the source's commands have set up, and that the copy lacks.
  std::vector<std::string> left_behind;
};

/// `kept` are the variables that `target` keeps as they are, and `terminal` is its terminal.
Merge merge_states(const Dialect& dialect, const StateHistory& source, const StateHistory& target,
                   const Names& kept, std::string_view terminal);

/// The names of what `change` has not brought about in `result`, or the first few hundred.
std::vector<std::string> not_restored(const StateFormat& format, const StateChange& change,
                                      const ShellState& source, const ShellState& result);

/// What makes a shell that has inherited `before` look as if it had inherited `after`. A variable that its
/// start-up files or a command have changed stays, but a list of folders that they have extended gets its new
/// middle.
StateChange change_of_environment(const Dialect& dialect, const StateHistory& shell,
                                  const Environment& before, const Environment& after, const Names& kept);

/// Records that such a change has turned the state `before` into `after`.
void record_adoption(const StateFormat& format, const StateChange& change, const ShellState& before,
                     const ShellState& after, Baseline& start);

}  // namespace shell_registry
