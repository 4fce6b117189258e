#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/windows/job.hpp"
#include "shell_registry/host/process_tree.hpp"
#include "shell_registry/host/windows/console_tty.hpp"
#include "shell_registry/host/windows/member.hpp"

namespace shell_registry {

/// The processes in a shell's job object. Each belongs to its parent's command, or if that is not known, to
/// the command during which it appeared.
class JobTree final : public ProcessTree {
 public:
  JobTree(const base::Job& job, ConsoleTty& tty) : job_(job), tty_(tty) {}

  [[nodiscard]] int pid() const override;
  [[nodiscard]] std::optional<std::string> directory(const std::string& /*claimed*/) const override {
    return {};
  }
  [[nodiscard]] Activity inspect() override;
  std::vector<std::string> take_suspended() override { return {}; }

  void finish_startup() override;
  [[nodiscard]] bool has_jobs() override;
  void begin_command() override;
  [[nodiscard]] std::vector<Job> jobs_left() override;
  [[nodiscard]] bool still_runs(const Job& job) override;
  [[nodiscard]] ExitCodeSource follow(const Job& job) override;
  [[nodiscard]] bool has_pending_output() override { return false; }
  void interrupt(int attempt) override;
  Survivors stop(Force force) override;
  void kill_shell() override;
  void stop_job(int job, Force force) override;

  [[nodiscard]] std::uint64_t shell_memory() override;
  [[nodiscard]] ShellMemoryUse measure_memory(std::uint64_t limit, bool has_command) override;

  /// Whether any process but the shell is on the console, whichever command has started it.
  [[nodiscard]] bool has_process_on_console();

 private:
  struct Entry {
    Member process;
    int command = 0;
    /// The pid of its oldest known ancestor below the shell, which may be its own.
    DWORD root = 0;
    /// How many of the keeper's reports had been asked for before it appeared.
    std::uint64_t earlier_reports = 0;
    bool is_interrupted = false;
  };

  /// The number of the start-up files' command.
  static constexpr int startup = 0;

  void refresh();
  void admit(Member process);
  [[nodiscard]] const Entry* find(DWORD pid) const;
  /// The processes of the latest command.
  std::vector<Entry*> of_command();
  /// True until the keeper has said otherwise.
  [[nodiscard]] bool is_on_console(const Entry& entry) const;

  const base::Job& job_;
  ConsoleTty& tty_;
  std::optional<Member> shell_;
  /// Without the shell and its keeper.
  std::vector<Entry> entries_;
  int command_ = startup;
  std::uint64_t work_ = 0;
  Time inspected_;
};

}  // namespace shell_registry
