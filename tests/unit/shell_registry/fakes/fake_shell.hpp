#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "shell_registry/host/event_loop.hpp"
#include "shell_registry/host/machine.hpp"

namespace shell_registry::testing {

/// A shell with a dialect of its own, in which a line is a verb and its arguments. Like a real one, it takes
/// one line at a time. A command runs until the test, or a signal, ends it.
class FakeShell final : public Tty, public ControlChannel, public ProcessTree {
 public:
  static const Dialect& dialect();

  FakeShell(EventLoop& loop, Launch launch)
      : launched(std::move(launch)), cwd(launched.directory), loop_(loop) {}

  void print(const std::string& bytes);
  /// Ends the step that is running.
  void finish(int status = 0);
  void exit(int status);

  // What has happened to it.
  Launch launched;
  std::string cwd;
  /// The text of the step that is running.
  std::optional<std::string> command;
  bool came_by_file = false;
  /// The texts of all the steps that it has begun.
  std::vector<std::string> steps;
  std::vector<std::string> signals;
  std::string typed;
  std::optional<int> exit_code;
  bool ended = false;
  std::vector<std::string> job_signals;
  int memory_looks = 0;

  // How it behaves.
  bool hangs_in_rc = false;
  bool has_disk = true;
  enum class Hooks { none, quick, hang } hooks = Hooks::none;
  /// All its state: a line of "NAME VALUE" for each variable.
  std::string variables;
  bool hangs_in_save = false;
  /// What the next end mark says of an EXIT trap.
  bool sets_exit_trap = false;
  bool has_substitution = false;
  enum class Cd { works, fails, hangs } cd = Cd::works;
  /// Lines that it loses, as after a stray signal.
  int drops_lines = 0;
  int drops_recoveries = 0;
  bool loses_begin_mark = false;
  /// The signal that ends a command: "INT", "TERM" or "KILL". With any other value, nothing ends it.
  std::string yields_to = "INT";
  bool owned_by_root = false;
  bool jobs = false;
  /// If set, the next command to end is the one that has started the jobs.
  bool starts_job = false;
  std::optional<int> job_exit_code;
  /// The bytes that the shell's own process, the command's others and the job hold.
  std::uint64_t own_bytes = 0;
  std::uint64_t command_bytes = 0;
  std::uint64_t job_bytes = 0;
  OomKills* oom_record = nullptr;
  Activity activity;
  std::optional<TerminalModes> terminal = TerminalModes{};

 private:
  [[nodiscard]] const std::string& path() const override { return launched.shell_id; }
  std::size_t take_turn() override { return unread_.size(); }
  std::string_view read() override;
  std::size_t type(std::string_view bytes) override;
  [[nodiscard]] std::optional<TerminalModes> modes() const override { return terminal; }
  [[nodiscard]] std::optional<std::size_t> unread_input() const override { return std::nullopt; }
  void reset() override {}

  void send(std::string_view line) override;
  std::optional<std::string> write_command_file(std::string_view text) override;
  std::optional<std::string> state_file() override {
    return has_disk ? std::optional("state") : std::nullopt;
  }
  std::optional<std::string> take_state_file(std::size_t /*max_bytes*/) override {
    return std::exchange(saved_, std::nullopt);
  }
  std::optional<std::string> take_checkpoint(int /*number*/, std::size_t max_bytes) override {
    return take_state_file(max_bytes);
  }

  [[nodiscard]] int pid() const override { return 1; }
  [[nodiscard]] std::optional<std::string> directory(const std::string& /*claimed*/) const override {
    return cwd;
  }
  [[nodiscard]] Activity inspect() override { return activity; }
  std::vector<std::string> take_suspended() override { return {}; }
  void finish_startup() override {}
  [[nodiscard]] bool has_jobs() override { return jobs; }
  void begin_command() override { signalled_.clear(); }
  [[nodiscard]] std::vector<Job> jobs_left() override {
    return std::exchange(starts_job, false) && jobs ? std::vector<Job>{{2, "server"}} : std::vector<Job>();
  }
  [[nodiscard]] bool still_runs(const Job& /*job*/) override { return jobs; }
  [[nodiscard]] ExitCodeSource follow(const Job& /*job*/) override {
    return [this] { return job_exit_code; };
  }
  [[nodiscard]] bool has_pending_output() override { return has_substitution; }
  void interrupt(int /*attempt*/) override { signal("INT"); }
  Survivors stop(Force force) override;
  void kill_shell() override { exit(137); }
  void stop_job(int job, Force force) override;
  [[nodiscard]] std::uint64_t shell_memory() override { return own_bytes; }
  [[nodiscard]] ShellMemoryUse measure_memory(std::uint64_t limit, bool has_command) override;
  [[nodiscard]] OomKills* oom_kills() override { return oom_record; }

  void take_lines();
  void run_line(std::string_view line);
  void begin(std::string text);
  void mark(const std::string& payload);
  void signal(const std::string& name);

  EventLoop& loop_;
  std::string nonce_;
  std::string step_;
  std::deque<std::string> lines_;
  std::vector<std::string> signalled_;
  std::optional<std::string> saved_;
  std::string file_;
  std::string unread_;
  std::string last_read_;
};

}  // namespace shell_registry::testing
