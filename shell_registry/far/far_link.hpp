#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/config.hpp"
#include "shell_registry/dialects/far.hpp"
#include "shell_registry/errors.hpp"
#include "shell_registry/far/far_jobs.hpp"
#include "shell_registry/far/far_states.hpp"
#include "shell_registry/host/event_loop.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/terminal/marks.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

/// What a far shell says of itself. None of it can be trusted, and none of it is used on this machine.
struct FarFacts {
  const Dialect* dialect = nullptr;
  /// user@host.
  std::string place;
  std::string terminal;
  std::string home;
  std::string directory;
  /// A folder in which it can make a named pipe, if it has one.
  std::string scratch;
  SystemTools tools;
  /// How many relays on the way take a tilde at the start of a line for their own, as ssh does.
  std::size_t escaping_relays = 0;
};

/// The conversation with a shell over nothing but the terminal of the command that leads to it.
/// dialects/far.hpp has its words.
class FarLink final : MarkScanner::Listener {
 public:
  enum class State {
    /// The probe has been typed.
    probing,
    /// A shell has answered, and loads the script.
    installing,
    /// It discards input until it is given a line.
    at_gate,
    /// A line waits for the shell to show that it is at the gate. Either it has yet to get there, or
    /// something was printed there, perhaps by a program that has taken the shell's place.
    checking,
    /// A line is on its way.
    delivering,
    running,
    /// It has exited, but its process holds the connection for as long as it has jobs.
    lingering,
    /// A shell has answered that can't be driven.
    unsuitable,
    /// No answer came, or the command that led there has ended.
    lost,
  };

  struct Limits {
    /// How long to wait for the answer to the probe, and for each later answer.
    Duration probe;
    Duration answer;
    /// See `Config::grace`.
    Duration grace;
  };

  /// Past this many lines the link counts as lost. A driver never has so many outstanding, unless the far
  /// shell ends steps that it was never given.
  static constexpr std::size_t max_queued_lines = 16;

  /// Types the probe.
  FarLink(Tty& outer, const EventLoop& loop, Size size, Limits limits);

  /// Takes what the outer terminal has printed.
  void feed(std::string_view bytes) { scanner_.feed(bytes, *this); }
  /// What has been fed since the last call, without the link's own marks. Valid until the next call.
  std::string_view read();
  /// Types what is due. Returns when to call it again.
  Time advance(Time now);

  /// Queues a line of the control channel.
  void send(std::string line, std::optional<far::Pipe> pipe);
  /// Types for the running command, if there is one, and says how much.
  std::size_t type(std::string_view bytes);
  /// The line has reached its step. Before that, the shell would not heed the keys that stop it.
  void on_step_begun() { step_began_ = loop_.now(); }
  /// Whether the step has only just begun. A stop key that is typed then may come just before the shell
  /// starts the command's program, and miss it.
  [[nodiscard]] bool step_is_young() const;
  /// Types the keys that stop the command, and keeps their echo out of the output. False if it must be tried
  /// again.
  bool press_stop_keys(bool by_force);
  /// Brings `jobs` up to date soon, if the shell is at the gate. That happens at most twice a second.
  void refresh_jobs() { jobs_wanted_ = true; }
  /// Brings `jobs` up to date at once, unless an answer is still due. With any `force`, the command's
  /// processes get that signal.
  void check_jobs(ProcessTree::Force force = ProcessTree::Force::none);
  /// Drops the lines that have not been typed. From now on, the answer to the far shell's mark Q is that the
  /// command is to stop.
  void abandon();
  /// Stops the command and has the shell exit, without waiting for an answer.
  void hang_up();
  /// Nothing more will be typed.
  void lose();

  [[nodiscard]] FarStates& states() { return states_; }

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool broken() const { return state_ == State::lost || state_ == State::unsuitable; }
  /// Why it has led to no shell, if it has not.
  [[nodiscard]] error::NotEntered failure() const;
  /// Complete from when the gate is first reached.
  [[nodiscard]] const FarFacts& facts() const { return facts_; }
  [[nodiscard]] bool installed() const { return installed_; }
  [[nodiscard]] bool has_queued_line() const { return !lines_.empty(); }
  /// Whether the latest line's pipe is still open on the far side.
  [[nodiscard]] bool pipe_open() const { return open_pipe_.has_value(); }
  [[nodiscard]] FarJobs& jobs() { return jobs_; }
  /// Where the latest line has left the shell, if its end mark could not say that.
  [[nodiscard]] const std::optional<std::string>& directory() const { return directory_; }
  /// There is no relay in between, so this machine's kernel sees what runs.
  [[nodiscard]] bool shares_terminal() const { return shares_terminal_; }
  [[nodiscard]] Tty& outer() const { return outer_; }

 private:
  struct Line {
    std::string text;
    std::optional<far::Pipe> pipe;
  };

  void on_text(std::string_view bytes) override;
  void on_mark(std::string_view payload) override;
  void on_hello(std::string_view fields);
  void on_fact(std::string_view fields);
  void on_gate();
  [[nodiscard]] bool answer_is_due() const;
  void await_answer(State state, std::size_t line_bytes = 0);
  void deliver();
  void flush();
  std::size_t put(std::string_view bytes);
  std::size_t put_text(std::string_view bytes);

  Tty& outer_;
  const EventLoop& loop_;
  const Size size_;
  const Limits limits_;
  const std::string nonce_ = make_nonce();
  MarkScanner scanner_{nonce_};
  State state_ = State::probing;
  /// How long the far side has for its answer. The first `advance` at which the answer is due sets the
  /// deadline.
  Duration allowance_ = limits_.probe;
  std::optional<Time> deadline_;
  FarFacts facts_;
  std::optional<std::string> directory_;
  bool installed_ = false;
  bool shares_terminal_ = false;

  FarJobs jobs_;
  bool jobs_wanted_ = false;
  bool checking_jobs_ = false;
  Time next_job_check_;

  std::deque<Line> lines_;
  /// The terminal has taken the first `typed_` bytes of this.
  std::string outgoing_;
  std::size_t typed_ = 0;
  Time typed_at_ = loop_.now();
  bool at_line_start_ = false;
  /// Something has been printed since the shell last answered at the gate.
  bool printed_ = false;
  /// Whether more was typed after the latest Ctrl-C, which shows that a program took that key for itself.
  /// Nothing if there has been no Ctrl-C.
  std::optional<bool> signal_handled_;
  std::optional<Time> step_began_;
  bool abandoned_ = false;
  /// The stop keys whose echo is still to be taken out of the output.
  std::string unechoed_keys_;
  std::optional<int> open_pipe_;

  std::string incoming_;
  std::string being_read_;
  FarStates states_;
};

}  // namespace shell_registry
