#pragma once

#include <memory>
#include <optional>

#include "shell_registry/delivery/feed.hpp"
#include "shell_registry/shell/shell.hpp"

namespace shell_registry {

/// One call's wait on a command, and the result that it ends with.
class CommandWait {
 public:
  /// What ends the wait, besides the command's end, a match, and the time being up.
  enum class Until {
    /// The command waits for input.
    input,
    /// The command waits for input, and no result has reported that wait.
    new_input,
    begun,
    /// The attempt to stop the command has failed.
    stop_fails,
  };

  struct Options {
    Presence reader;
    Until until = Until::input;
    std::optional<Pattern> pattern;
    /// How long to wait. It counts from when the shell was ready for the command, or from the start of this
    /// wait if that is later.
    std::optional<Duration> max_time;
    /// Added to the result if `max_time` runs out.
    std::optional<Note> on_max_time;
    /// When the call reaches `Config::max_wait`, by the real clock.
    Time limit;

    /// The lines that the result is to have. Without a selection, it has the output that is unread.
    std::optional<Selection> selection;
    std::size_t max_chars = 0;
    CutStyle cut_style;
    std::optional<std::size_t> max_lines;
    bool silence = false;
    bool screen = false;
    bool directory_before = false;
    std::vector<Note> notes;
  };

  /// `command` is null if the shell has run none.
  CommandWait(std::shared_ptr<Shell> shell, std::shared_ptr<Command> command, Options options, Time now);

  /// The outcome, once there is one. Until then, `wake` is brought forward to when to poll again. `delivery`,
  /// unless it is null, gets the feed's cursor from before the outcome, so that a lost reply can be taken
  /// back.
  std::optional<Outcome<CommandResult>> poll(Time now, Time& wake, Delivery* delivery);

  /// Whether the next poll searches the output, and so may take a slice of the loop's time.
  [[nodiscard]] bool searches() const {
    return (watch_ && !matched_) || reader_ || (options_.selection && !options_.pattern);
  }
  /// Whether it holds the matches of a grep that is under way.
  [[nodiscard]] bool collects() const { return reader_ != nullptr; }
  /// Whether it has a grep that is yet to start.
  [[nodiscard]] bool will_collect() const {
    return !reader_ && options_.selection && options_.selection->grep;
  }
  [[nodiscard]] const std::shared_ptr<Shell>& shell() const { return shell_; }
  [[nodiscard]] const std::shared_ptr<Command>& command() const { return command_; }

 private:
  [[nodiscard]] Time limit() const { return shell_->commons().loop.from_real(options_.limit); }
  bool is_over(Time now, Time& wake);
  bool awaits_secrets(Time now, Time& wake) const;
  [[nodiscard]] bool has_happened() const;
  void add_notes(CommandResult& result) const;
  CommandResult conclude(std::optional<Excerpt> selected);

  std::shared_ptr<Shell> shell_;
  std::shared_ptr<Command> command_;
  Options options_;
  Time began_;
  std::unique_ptr<Output::Watch> watch_;
  std::unique_ptr<Output::Reader> reader_;
  Time search_began_;
  bool matched_ = false;
};

}  // namespace shell_registry
