#pragma once

#include <functional>
#include <string_view>

#include "server/safety/words.hpp"

namespace server {

/// A program that a script runs, by itself or through wrappers such as `sudo`, `xargs` and `sh -c`.
struct ProgramRun {
  /// Without its folder.
  std::string_view program;
  Words arguments;
  /// What it is fed, as far as the script spells that out.
  std::string_view input;
  /// It gets further arguments from a search or a list, as under `find -exec` and `xargs`.
  bool on_listed_files = false;
};

struct ScriptVisitor {
  /// Called for a wrapper, and then for what it runs.
  std::function<void(const ProgramRun&)> on_run;
  /// May be empty. Called for each file that output is redirected to.
  std::function<void(std::string_view path)> on_output;
};

/// Throws TooComplex.
void visit_programs(std::string_view script, const ScriptVisitor& visitor);

/// Whether the program's job is to run a command that it is given.
bool is_wrapper(std::string_view program, Words arguments);

}  // namespace server
