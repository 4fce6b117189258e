#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/core/environment.hpp"
#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/driver/escalation.hpp"
#include "shell_registry/errors.hpp"
#include "shell_registry/host/host.hpp"
#include "shell_registry/terminal/marks.hpp"

namespace shell_registry {

/// All that is needed to start a shell.
struct ShellSpec {
  std::string id;
  std::string name;
  const Dialect* dialect = nullptr;
  std::filesystem::path program;
  std::string directory;
  /// Set before the start-up files load, and again after.
  Variables variables;
  Size size;
  bool load_rc = true;
  Duration startup_timeout{};
  std::optional<std::vector<std::filesystem::path>> writable;
};

/// The conversation with one shell process: lines go down its control channel, and marks come back.
class ShellDriver final : Pty::Listener, MarkScanner::Listener {
 public:
  class Listener {
   public:
    virtual void on_started(bool without_rc) = 0;
    virtual void on_began() = 0;
    virtual void on_output(std::string_view bytes) = 0;
    virtual void on_finished(int exit_code) = 0;
    /// The command did not run; nor will any other, if the shell has not started.
    virtual void on_refused(Error error) = 0;
    virtual void on_notice(Notice notice) = 0;
    virtual void on_exited(int exit_code) = 0;

   protected:
    ~Listener() = default;
  };

  /// Throws std::system_error.
  ShellDriver(Host& host, ShellSpec spec, Listener& listener);
  ShellDriver(const ShellDriver&) = delete;
  ~ShellDriver() { end({}); }

  /// One command at a time. It waits for the shell to start.
  void run(std::string command, const std::optional<std::string>& directory);
  void stop(Time now);
  /// Ends the shell and all its processes. The listener hears no more.
  void end(const std::function<void()>& done);
  /// Returns when to call it again.
  Time advance(Time now);

  /// Null once the shell has ended.
  [[nodiscard]] Pty* pty() const { return pty_; }
  [[nodiscard]] const ShellSpec& spec() const { return spec_; }
  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] bool stopping() const { return escalation_.has_value(); }
  [[nodiscard]] const std::string& directory() const { return directory_; }
  /// For a command that has changed directory and still runs.
  void look_up_directory();

 private:
  /// Text for the shell to run. Only a command's is shown to the listener.
  struct Step {
    enum class Kind { setup, change_directory, command };
    Kind kind;
    std::string text;
    std::string target;
  };
  /// The step that the shell has been given.
  struct SentStep {
    Step step;
    int number = 0;
    int attempts = 0;
    bool begun = false;
    std::optional<int> exit_code;
    Time recover_at;
    Duration recover_again_after = std::chrono::milliseconds(100);
  };

  void on_bytes(std::string_view bytes) override;
  void on_exit(int exit_code) override;
  void on_text(std::string_view bytes) override;
  void on_mark(std::string_view payload) override;
  void on_loaded(std::string_view path);
  void on_step_ended(std::string_view fields);

  void launch();
  void fail_to_start(const std::string& cause);
  void send(Step step, int attempts, Time now);
  std::optional<std::string> write_command_file(std::string_view text);
  void finish_step(Time now);
  Time escalate(Time now);
  [[nodiscard]] bool running_command() const { return sent_ && sent_->step.kind == Step::Kind::command; }

  Host& host_;
  ShellSpec spec_;
  Listener& listener_;
  std::string nonce_;
  std::optional<MarkScanner> scanner_;
  Pty* pty_ = nullptr;
  std::optional<int> exit_code_;

  bool loaded_ = false;
  bool started_ = false;
  bool rc_abandoned_ = false;
  Time start_deadline_;

  std::deque<Step> steps_;
  std::optional<SentStep> sent_;
  int step_count_ = 0;
  std::optional<Escalation> escalation_;
  Time next_escalation_;
  bool signalled_ = false;
  bool abandoning_ = false;
  std::string options_;
  std::string directory_;
};

}  // namespace shell_registry
