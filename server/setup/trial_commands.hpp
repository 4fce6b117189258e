#pragma once

#include <string>
#include <string_view>

namespace server::setup {

/// What `doctor` runs in one kind of shell.
struct TrialCommands {
  std::string prints_42_and_fails_with_3;
  std::string takes_30_seconds;
  std::string succeeds;
  /// Reads a name, and then prints "hello NAME".
  std::string asks_for_name;
  /// Starts a job that runs for 30 seconds, with its output in the file "job" of $SHELL_DOCTOR.
  std::string starts_job;
};

const TrialCommands& trial_commands(std::string_view shell_type);

/// Has sh run `script`, which holds no single quote or backslash. So it reads the same in every shell.
std::string through_sh(const std::string& script);

}  // namespace server::setup
