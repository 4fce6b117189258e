#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/windows/process.hpp"
#include "shell_registry/host/windows/prompt_state.hpp"

namespace shell_registry {

/// Runs text in a cmd.exe of its own, and carries the state from each to the next.
///
/// One cmd.exe that stayed would have to be typed to, and then input could become a command. Fed from a pipe,
/// it misreads all that is not ASCII, and stops at Ctrl-C to ask whether to go on.
class CmdRunner {
 public:
  enum class AutoRun { skip, load };

  /// `folder` is for our files. `interrupt` is an event.
  CmdRunner(std::string program, std::filesystem::path folder, HANDLE interrupt)
      : program_(std::move(program)), folder_(std::move(folder)), interrupt_(interrupt) {}

  /// Runs `text` as a batch file. False if that has exited or been interrupted, and then only the error level
  /// has changed. Throws std::system_error.
  bool run(std::string_view text, const std::array<HANDLE, 3>& streams, AutoRun auto_run = AutoRun::skip);

  PromptState state = PromptState::current();

 private:
  [[nodiscard]] base::Environment environment() const;
  [[nodiscard]] std::string stack_restorer() const;
  [[nodiscard]] std::vector<std::string> take_stack() const;

  std::string program_;
  std::filesystem::path folder_;
  HANDLE interrupt_;
};

}  // namespace shell_registry
