#pragma once

#include <memory>
#include <optional>

#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/host/windows/console_tty.hpp"
#include "shell_registry/host/windows/job_tree.hpp"
#include "shell_registry/host/windows/pipe_channels.hpp"

namespace shell_registry {

/// A shell on a pseudo console. It and all that it starts are in a job object, so they end with this object,
/// or with this process.
class WindowsShell final : public ShellProcess {
 public:
  /// Throws std::system_error.
  WindowsShell(AsioLoop& loop, const Launch& launch, PrivateFiles& files);

  [[nodiscard]] Tty& tty() override { return tty_; }
  [[nodiscard]] OutputPipe& pipe() override { return pipe_; }
  [[nodiscard]] ControlChannel& control() override { return control_; }
  [[nodiscard]] ProcessTree& tree() override { return tree_; }
  [[nodiscard]] std::optional<int> exit_code() const override { return exit_code_; }

  /// Ends it in three stages, and is called until it returns true. Its programs get Ctrl-C, and the grace to
  /// act on that. Then the console closes, which tells the shell and those that ignore Ctrl-C. What is left
  /// after that is killed.
  bool go_on_ending(Time now);

 private:
  enum class Stage { running, interrupted, hung_up, killed };

  bool is_done_with(Stage stage);

  const Duration grace_;
  base::Job job_;
  PipeControlChannel control_;
  ConsoleTty tty_;
  JobTree tree_{job_, tty_};
  InheritedPipe pipe_;
  /// Destroying it calls the wait off.
  std::shared_ptr<void> exit_wait_;
  std::optional<int> exit_code_;
  Stage stage_ = Stage::running;
  Time stage_ends_;
};

}  // namespace shell_registry
