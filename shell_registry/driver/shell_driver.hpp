#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shell_registry/driver/escalation.hpp"
#include "shell_registry/driver/events.hpp"
#include "shell_registry/driver/output_reader.hpp"
#include "shell_registry/driver/startup.hpp"
#include "shell_registry/driver/states.hpp"
#include "shell_registry/driver/step_plan.hpp"
#include "shell_registry/host/event_loop.hpp"
#include "shell_registry/terminal/marks.hpp"

namespace shell_registry {

/// The conversation with one shell process: steps go down its control channel, and marks come back.
/// It calls nobody. What it learns waits in `take_events`.
class ShellDriver final : MarkScanner::Listener {
 public:
  /// The shell has said that it is exiting.
  struct Exiting {
    int exit_code;
    Time at;
  };

  /// Throws std::system_error.
  ShellDriver(Machine& machine, const EventLoop& loop, ShellSpec spec, TextPool& pool);
  ShellDriver(const ShellDriver&) = delete;
  ~ShellDriver() { end({}); }

  void extend_start_up(Duration time) { start_deadline_ += time; }
  void restore(CopySource source) { plan_.restore(std::move(source)); }
  void adopt_environment(ClientEnvironment environment) { plan_.adopt_environment(std::move(environment)); }
  /// One command at a time. A hook that holds it up for longer than `hook_timeout` is stopped.
  void run(CommandOrder order, Duration hook_timeout);
  /// Begins to stop the command. False if it has ended by itself, and only its output is still being read.
  bool stop();
  /// Tells a stop that is under way whether the program is asking for input again.
  void set_asking(bool asks) {
    if (escalation_) escalation_->set_asking(asks);
  }

  /// The output that is waiting, or some of it. It stays until it is consumed.
  OutputReader::Piece peek();
  void consume(std::size_t count);
  /// Whether output should be consumed although none has woken the loop.
  [[nodiscard]] bool behind() const { return output_.behind(); }

  /// Does what has become due. Returns when to call it again.
  Time advance(Time now);
  /// Ends the shell and all its processes. `done`, if set, runs when they are gone. If `time_to_exit` is set,
  /// the shell's command has been told to end, and the shell has that long to exit by itself.
  void end(const std::function<void()>& done, std::optional<Duration> time_to_exit = {});
  /// Reports the exit of a shell whose process can't, as a far one can't. All its output must have been
  /// consumed.
  void on_exit(int exit_code);
  /// Oldest first.
  std::vector<DriverEvent> take_events() { return std::exchange(events_, {}); }

  /// Null after `end`, and if the shell could not be started.
  [[nodiscard]] ShellProcess* process() const { return process_.get(); }
  [[nodiscard]] const ShellSpec& spec() const { return spec_; }
  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const std::optional<Exiting>& exiting() const { return exiting_; }
  [[nodiscard]] const StepPlan& plan() const { return plan_; }
  /// The command has been told to stop, and has not finished yet.
  [[nodiscard]] bool stopping() const { return stop_asked_; }
  /// Since when a step of our own has been keeping the caller waiting, as a hook that asks a question does.
  [[nodiscard]] std::optional<Time> held_up_since() const;
  [[nodiscard]] const std::string& directory() const { return directory_; }
  /// Asks the system for the directory, since a command may have changed it and still be running.
  void look_up_directory();

 private:
  using State = DriverState;
  /// How the start-up files are loaded. After `cut_short`, the next attempt is `Dialect::Start::interactive`.
  enum class Rc { usual, cut_short, interactive, skipped };

  void become(State next);
  [[nodiscard]] bool has_step() const;
  [[nodiscard]] bool starting() const;

  void launch();
  void fail_to_start(error::NoIntegration cause);
  bool choose_next_attempt(bool too_old);
  [[nodiscard]] error::NoIntegration cause_of_early_exit(int exit_code) const;
  Time handle_exit(int exit_code, Time now);
  void send(Step step);
  Time recover(Time now);
  bool has_lost_begin_mark();
  Time limit_step(Time now);
  void begin_stopping();
  Time escalate(Time now);
  void begin_draining();
  Time drain(Time now);
  void finish_step();
  void end_step_in_sandbox();
  void pass_on_sandbox_notes();

  void on_text(std::string_view bytes) override;
  void on_mark(std::string_view payload) override;
  void on_begin_mark();
  void on_end_mark(std::string_view fields);
  void on_checkpoint_mark(std::string_view fields);

  Machine& machine_;
  const EventLoop& loop_;
  /// Only its program and dialect change, and only before the shell has started.
  ShellSpec spec_;
  std::unique_ptr<ShellProcess> process_;
  /// What to call when the processes are gone. It is alive only while they are being ended, which may have
  /// begun with a crash, before anybody asked.
  std::weak_ptr<std::function<void()>> when_gone_;
  std::vector<DriverEvent> events_;
  StepPlan plan_;

  MarkScanner scanner_{""};
  OutputReader output_;
  /// The shell is abandoning a command, and will print a line break that is no part of the output.
  bool drop_line_break_ = false;
  bool at_line_start_ = true;

  State state_ = State::ended;
  Rc rc_ = spec_.load_rc ? Rc::usual : Rc::skipped;
  Time start_deadline_;
  /// The version of a shell that has said that it is too old.
  std::optional<std::string> old_version_;
  /// The latest step that was sent.
  Step step_;
  /// While draining: until when to wait for process substitutions, if any run.
  std::optional<Time> drain_until_;
  /// A command has just finished, and its reply has yet to go out.
  bool reply_first_ = false;
  /// When the caller began to wait, and for how long each step before the command may keep it waiting.
  Time wanted_at_;
  Duration hook_timeout_ = spec_.startup_timeout;
  bool stop_asked_ = false;
  /// Belongs to the latest stop, and is kept until the next step is sent.
  std::optional<Escalation> escalation_;
  std::optional<Exiting> exiting_;
  /// The shell's directory, as of its latest mark or the latest look.
  std::string directory_;
};

}  // namespace shell_registry
