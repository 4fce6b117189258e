#pragma once

#include <memory>
#include <optional>
#include <string>

#include "shell_registry/delivery/feed.hpp"
#include "shell_registry/errors.hpp"
#include "shell_registry/shell/print_times.hpp"

namespace shell_registry {

/// What is known of one command, running or ended.
struct Command {
  struct End {
    CommandStatus status;
    int exit_code = 0;
    Time at;
  };

  /// Nothing unless it has ended by itself, or with its shell.
  [[nodiscard]] std::optional<int> exit_code() const {
    if (!end || refusal) return std::nullopt;
    const bool has_code = end->status == CommandStatus::completed || end->status == CommandStatus::crashed;
    return has_code ? std::optional(end->exit_code) : std::nullopt;
  }
  [[nodiscard]] bool has_unreported_end() const { return end && end_is_news && feed->is_news(Feed::end); }

  int id = 0;
  /// Dropped when the command ends.
  std::string text;
  std::string directory_before;
  bool tty = true;
  /// The `ClientScope::presence` of the client that ran it.
  std::weak_ptr<const void> client;

  std::shared_ptr<Output> output;
  std::shared_ptr<Feed> feed = std::make_shared<Feed>(*output);
  PrintTimes print_times;

  /// When its shell was ready for it: its duration and its timeout count from here.
  std::optional<Time> submitted;
  bool begun = false;
  /// It has been reported as waiting for input.
  bool has_asked = false;
  /// It has been reported at what looks like a shell's prompt.
  bool showed_prompt = false;
  /// What the status will be, once a stop has been asked for.
  std::optional<CommandStatus> stopped_as;

  std::optional<End> end;
  /// The end of a launcher may only repeat what the shell that it led to has told.
  bool end_is_news = true;
  /// Why it never ran.
  std::optional<Error> refusal;
  /// What its shell says when `noclobber` refuses a write, if that option was on.
  std::string_view noclobber_message;
};

}  // namespace shell_registry
