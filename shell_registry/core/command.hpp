#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/core/print_times.hpp"
#include "shell_registry/errors.hpp"
#include "shell_registry/output/output.hpp"

namespace shell_registry {

/// What is known of one command, running or ended.
struct Command {
  struct End {
    CommandStatus status;
    int exit_code = 0;
    Time at;
  };

  int id = 0;
  /// Dropped when the command ends.
  std::string text;
  std::shared_ptr<Output> output;
  std::string directory_before;

  /// When its shell was ready for it: its duration counts from here.
  std::optional<Time> submitted;
  bool tty = true;
  bool begun = false;
  /// It has been reported as waiting for input.
  bool has_asked = false;
  /// It has been reported at what looks like a shell's prompt.
  bool showed_prompt = false;
  /// What its shell says when `noclobber` refuses a write, if that option was on.
  std::string_view noclobber_message;
  PrintTimes print_times;
  /// What the status will be, once a stop has been asked for.
  std::optional<CommandStatus> stopped_as;

  std::optional<End> end;
  bool end_reported = false;
  bool end_announced = false;
  /// When the latest wait for input began that has been announced.
  std::optional<Time> announced_question;
  /// Its latest result never reached the client, so a wait for input that it told of is news again.
  bool question_lost = false;
  /// The `ClientScope::presence` of the client that ran it.
  std::weak_ptr<const void> client;
  /// Set with `end` if the command never ran.
  std::optional<Error> refusal;
  /// For its next result.
  std::vector<Notice> notices;
  std::vector<Finding> findings;
};

}  // namespace shell_registry
