#pragma once

#include <memory>
#include <optional>

#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/posix/local_control_channel.hpp"
#include "shell_registry/host/posix/local_process_tree.hpp"
#include "shell_registry/host/posix/named_pipe.hpp"
#include "shell_registry/host/posix/pty.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// A child of this process that leads a Unix session on a pseudo-terminal. Destroying it hangs the terminal
/// up; its owner ends the session and reaps the child.
class LocalShell final : public ShellProcess {
 public:
  /// Throws std::system_error.
  LocalShell(AsioLoop& loop, const Launch& launch, PrivateFiles& files, Time& last_addressed,
             std::unique_ptr<Confinement> confinement);

  [[nodiscard]] Tty& tty() override { return pty_; }
  [[nodiscard]] OutputPipe& pipe() override { return pipe_; }
  [[nodiscard]] ControlChannel& control() override { return control_; }
  [[nodiscard]] ProcessTree& tree() override { return tree_; }
  [[nodiscard]] std::optional<int> exit_code() const override { return exit_code_; }

 private:
  void await_exit();

  AsioLoop& loop_;
  std::unique_ptr<Confinement> confinement_;
  Pty pty_;
  NamedPipe pipe_;
  LocalControlChannel control_;
  LocalProcessTree tree_;
  std::optional<WatchedDescriptor> exit_;
  std::optional<int> exit_code_;
};

}  // namespace shell_registry
