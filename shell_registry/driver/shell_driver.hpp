#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shell_registry/driver/escalation.hpp"
#include "shell_registry/driver/events.hpp"
#include "shell_registry/driver/startup.hpp"
#include "shell_registry/driver/states.hpp"
#include "shell_registry/host/event_loop.hpp"
#include "shell_registry/terminal/marks.hpp"

namespace shell_registry {

/// The conversation with one shell process: steps go down its control channel, and marks come back.
/// It calls nobody. What it learns waits in `take_events`.
class ShellDriver final : MarkScanner::Listener {
 public:
  /// More output than the kernel holds for one terminal.
  static constexpr std::size_t all_output = std::size_t{128} << 10;

  /// Throws std::system_error.
  ShellDriver(Machine& machine, const EventLoop& loop, ShellSpec spec);
  ShellDriver(const ShellDriver&) = delete;
  ~ShellDriver() { end({}); }

  /// One command at a time. It waits for the shell to start.
  void run(std::string command, const std::optional<std::string>& directory);
  void stop();
  /// Reads the terminal until it is empty, or about `limit` bytes have come.
  void receive(std::size_t limit);
  /// Does what has become due. Returns when to call it again.
  Time advance(Time now);
  /// Ends the shell and all its processes. `done`, if set, runs when they are gone.
  void end(const std::function<void()>& done);
  /// Oldest first.
  std::vector<DriverEvent> take_events() { return std::exchange(events_, {}); }

  /// Null after `end`, and if the shell could not be started.
  [[nodiscard]] ShellProcess* process() const { return process_.get(); }
  [[nodiscard]] const ShellSpec& spec() const { return spec_; }
  [[nodiscard]] bool stopping() const { return state_ == State::stopping; }
  [[nodiscard]] const std::string& directory() const { return directory_; }
  /// For a command that has changed directory and still runs.
  void look_up_directory();

 private:
  using State = DriverState;

  /// Text for the shell to run. Only a command's makes events.
  struct Step {
    enum class Kind { setup, change_directory, command };
    Kind kind = Kind::setup;
    std::string text;
    /// Where a change of directory leads.
    std::string target;

    int number = 0;
    int attempts = 0;
    bool begun = false;
    /// When to send the recovery line, and how long to wait before sending it once more.
    Time recover_at;
    Duration recover_again_after;
  };

  void enter(State next);
  [[nodiscard]] bool has_step() const;
  [[nodiscard]] bool starting() const;

  void launch();
  void fail_to_start(const std::string& cause);
  void send(Step step);
  void finish_step(int exit_code);
  Time recover(Time now);
  Time escalate(Time now);

  void on_text(std::string_view bytes) override;
  void on_mark(std::string_view payload) override;
  void on_begin_mark();
  void on_end_mark(std::string_view fields);

  Machine& machine_;
  const EventLoop& loop_;
  const ShellSpec spec_;
  std::unique_ptr<ShellProcess> process_;
  MarkScanner scanner_{""};
  std::vector<DriverEvent> events_;

  State state_ = State::ended;
  bool load_rc_ = spec_.load_rc;
  Time start_deadline_;
  /// The latest that was sent.
  Step step_;
  std::deque<Step> unsent_;
  /// Belongs to the latest stop, and is kept until the next step is sent.
  std::optional<Escalation> escalation_;
  /// The shell is abandoning a command, and will print a line break that is no part of the output.
  bool drop_line_break_ = false;

  /// The shell's options and directory, as its latest end mark gave them.
  std::string options_;
  std::string directory_;
};

}  // namespace shell_registry
