#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/delivery/feed.hpp"
#include "shell_registry/errors.hpp"
#include "shell_registry/host/process_tree.hpp"
#include "shell_registry/shell/print_times.hpp"

namespace shell_registry {

/// Stands for a client, and expires when that has left.
using Presence = std::weak_ptr<const void>;

/// What is known of one command, running or ended.
struct Command {
  static constexpr std::size_t kept_text_bytes = 400;

  struct End {
    CommandStatus status;
    int exit_code = 0;
    Time at;
    Duration duration{};
  };

  /// Nothing unless it has ended by itself, or with its shell.
  [[nodiscard]] std::optional<int> exit_code() const {
    if (!end || refusal) return std::nullopt;
    const bool has_code = end->status == CommandStatus::completed || end->status == CommandStatus::crashed;
    return has_code ? std::optional(end->exit_code) : std::nullopt;
  }
  [[nodiscard]] Duration age(Time real_now) const { return real_now - really_submitted.value_or(real_now); }
  /// Whether `reader` is to hear of the command's end and questions. Only the client that ran it is, until
  /// that client has left.
  [[nodiscard]] bool concerns(const Presence& reader) const {
    return client.expired() || client.lock() == reader.lock();
  }
  /// The event of the command's end, or of the latest end among its jobs. It means nothing until the command
  /// has ended.
  [[nodiscard]] Feed::Event latest_end() const { return Feed::end + ended_jobs; }
  [[nodiscard]] bool has_unreported_end() const { return end && end_is_news && feed->is_news(latest_end()); }

  int id = 0;
  /// Redacted. Only its start is kept when the command ends.
  std::string text;
  /// These two are for `Prompt`, and are dropped when the command ends. `as_written` is empty if it would
  /// equal `text`.
  std::string as_written;
  std::string typed;
  std::string directory_before;
  bool tty = true;
  /// It runs in a shell that a launcher has led to.
  bool far = false;
  /// The client that ran the command.
  Presence client;

  std::shared_ptr<Output> output;
  std::shared_ptr<Feed> feed = std::make_shared<Feed>(*output);
  PrintTimes print_times;

  /// When its shell was ready for it, by the loop's clock and by the real one. Its timeout counts from the
  /// first, and its duration from the second.
  std::optional<Time> submitted;
  std::optional<Time> really_submitted;
  bool begun = false;
  /// The prompt at which it was last reported as waiting for input, if it has been.
  std::optional<std::string> asked_at;
  /// A `wait_for` has matched, and nothing has been typed since.
  bool has_matched = false;
  /// It has been reported at what looks like a shell's prompt.
  bool showed_prompt = false;
  /// It has led to a shell, or has shown a shell's prompt that can't be that of a REPL on this machine.
  bool is_launcher = false;
  /// What the status will be, once a stop has been asked for.
  std::optional<CommandStatus> stopped_as;

  std::optional<End> end;
  /// It has ended its shell on purpose.
  bool exited_shell = false;
  /// False for a launcher whose end would only repeat what has been reported of the shell that it led to.
  bool end_is_news = true;
  /// The jobs that it has left running, as of the latest look.
  std::vector<Job> jobs;
  unsigned ended_jobs = 0;
  Time last_job_ended;
  /// Why it never ran.
  std::optional<Error> refusal;
  /// What its shell says when `noclobber` refuses a write, if that option was on.
  std::string_view noclobber_message;
  /// What has come of it, if it does a file's work and has ended.
  std::optional<FileResult> file;
};

}  // namespace shell_registry
