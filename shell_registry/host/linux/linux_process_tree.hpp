#pragma once

#include <set>

#include "shell_registry/host/linux/processes.hpp"
#include "shell_registry/host/posix/pty.hpp"
#include "shell_registry/host/process_tree.hpp"

namespace shell_registry {

/// The Unix session that a shell leads, as /proc shows it.
class LinuxProcessTree final : public ProcessTree {
 public:
  LinuxProcessTree(int pid, const Pty& pty) : pid_(pid), pty_(pty) {}

  [[nodiscard]] int pid() const override { return pid_; }
  [[nodiscard]] std::optional<std::string> directory(const std::string& claimed) const override;
  [[nodiscard]] Activity inspect() const override;
  void finish_startup() override { started_ = epochs_.now(); }
  [[nodiscard]] bool has_jobs() const override;
  void begin_command() override;
  void interrupt_foreground() override;
  void alert_shell() override;
  Survivors signal_command(Force force) override;
  void kill_shell() override;

 private:
  [[nodiscard]] std::vector<Process> members() const { return session_members({&pid_, 1}); }

  int pid_;
  const Pty& pty_;
  EpochClock epochs_;
  Epoch started_;
  Epoch command_began_;
  std::set<int> interrupted_groups_;
  std::set<int> terminated_;
};

}  // namespace shell_registry
