#pragma once

#include <set>
#include <utility>

#include <sys/stat.h>

#include "shell_registry/host/linux/session_tracker.hpp"
#include "shell_registry/host/posix/pty.hpp"
#include "shell_registry/host/process_tree.hpp"

namespace shell_registry {

/// The Unix session that a shell leads, as /proc shows it.
class LinuxProcessTree final : public ProcessTree {
 public:
  /// `root` is a descriptor of the shell's root directory, or -1 if that is ours.
  LinuxProcessTree(int pid, const Pty& pty, int root) : pid_(pid), pty_(pty), root_(root), session_(pid) {}

  [[nodiscard]] int pid() const override { return pid_; }
  [[nodiscard]] std::optional<std::string> directory(const std::string& claimed) const override;
  [[nodiscard]] Activity inspect() override;
  std::vector<std::string> take_suspended() override;
  void finish_startup() override { started_ = session_.now(); }
  [[nodiscard]] bool has_jobs() override;
  void begin_command() override;
  [[nodiscard]] bool has_pending_output() override;
  void interrupt_foreground() override;
  void alert_shell() override;
  void interrupt_shell() override;
  Survivors signal_command(Force force) override;
  void hang_up() override;
  void kill_shell() override;

 private:
  [[nodiscard]] std::optional<struct stat> find_file(const std::string& path) const;
  [[nodiscard]] std::vector<Process> of_command(const std::vector<Process>& members) const;
  [[nodiscard]] std::vector<Process> started_outside();

  int pid_;
  const Pty& pty_;
  int root_;
  SessionTracker session_;
  Epoch started_;
  Epoch command_began_;
  Epoch searched_outside_;
  std::vector<Process> outside_;
  std::set<std::pair<int, bool>> interrupted_;
  std::set<int> terminated_;
  std::set<int> reported_suspended_;
};

}  // namespace shell_registry
