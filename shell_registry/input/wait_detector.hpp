#pragma once

#include <cstdint>
#include <optional>

#include "shell_registry/config.hpp"
#include "shell_registry/host/activity.hpp"
#include "shell_registry/host/tty.hpp"

namespace shell_registry {

struct InputWait {
  /// The program is blocked on the terminal. If false, it only watches the terminal, and may be working too.
  bool certain = false;
  bool secret = false;
  /// Something besides input can wake it, such as a timer in another thread.
  bool has_other_work = false;

  bool operator==(const InputWait&) const = default;
};

/// Decides from the kernel's view whether a command waits for input, and when to look again.
class WaitDetector {
 public:
  struct Sample {
    Activity activity;
    TerminalModes modes;
    /// The cursor stands after text, or the program draws on the screen.
    bool invites_input = false;
    /// It has been given input before, and so is likely to ask again.
    bool has_had_input = false;
  };

  /// The program got input or printed. A wait stays the same one until the next of these.
  struct Event {
    /// From 1, through all commands.
    std::uint64_t number = 0;
    Time at;
  };

  void on_command(Time now);
  void on_command_end();
  /// Input was typed: a wait is likeliest soon after.
  void on_stimulus(Time now);
  void on_output(Time now);
  /// `sample` is empty if the program is known to be busy.
  void on_sample(const std::optional<Sample>& sample, Time now);
  /// For a wait whose prompt asks for a password.
  void mark_secret() { wait_->secret = true; }

  [[nodiscard]] Time next_sample() const;
  [[nodiscard]] const std::optional<InputWait>& wait() const { return wait_; }
  [[nodiscard]] const Event& last_event() const { return last_event_; }

 private:
  std::uint64_t events_ = 0;
  Time first_sample_;
  Time stimulus_;
  Time last_output_;
  /// Unlike `last_output_`, it is taken back when the output turns out to have been a job's.
  Event last_event_;
  /// `last_event_` at the latest sample. It comes back if the waiting program turns out to have written
  /// nothing since.
  Event event_at_sample_;
  std::optional<std::uint64_t> written_;
  /// When the program last used a processor. It is kept only on a kernel where nothing else tells work from
  /// waiting.
  Time worked_;
  Time last_sample_;
  bool seemed_to_wait_ = false;
  std::optional<InputWait> wait_;
};

}  // namespace shell_registry
