#pragma once

#include <functional>
#include <string_view>

#include "server/safety/simple_commands.hpp"
#include "server/safety/words.hpp"

namespace server {

/// A program that a script runs, by itself or through wrappers such as `sudo`, `xargs` and `sh -c`.
struct ProgramRun {
  /// In small letters, and without its folder.
  std::string_view program;
  Words arguments;
  /// What it is fed, as far as the script spells that out.
  std::string_view input;
  /// It gets further arguments from a search or a list, as under `find -exec` and `xargs`.
  bool on_listed_files = false;
  /// The shell expands a glob in its command.
  bool has_glob = false;
  /// The command that runs it, as the script has it, with all of the wrappers.
  const SimpleCommand& written;
  /// It is the `canonical_windows_command` of another run.
  bool is_windows_form = false;
};

struct ScriptVisitor {
  /// Called for a wrapper, and then for what it runs.
  std::function<void(const ProgramRun&)> on_run;
  /// May be empty. Called for each file that output is redirected to.
  std::function<void(std::string_view path)> on_output;
};

/// Visits each program that the script runs. A command with a variable that the script sets is visited twice:
/// as written, and with the value. On Windows, each command is visited once for each syntax, and again as its
/// `canonical_windows_command`. Throws TooComplex.
void visit_programs(std::string_view script, const ScriptVisitor& visitor,
                    base::System system = base::this_system);

}  // namespace server
