#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guides/runner/client/client.hpp"
#include "guides/runner/client/match.hpp"
#include "guides/runner/format/scenario.hpp"

namespace guide {

enum class Status { passed, failed, skipped, known_failure };

/// One thing that happened in a scenario: mostly a tool call.
struct Event {
  /// A tool's name, or words such as "restart".
  std::string action;
  /// Null unless it is a call.
  Json arguments;
  /// The line of its call block. It is 0 for what a model did.
  int line = 0;
  ToolResult result;
  std::vector<std::string> notes;
  std::vector<Check> checks;
  Seconds time{0};
};

struct Outcome {
  const Scenario* scenario = nullptr;
  Status status = Status::passed;
  /// Why it did not pass.
  std::string reason;
  /// The failure might not recur in another attempt.
  bool transient = false;
  std::vector<Event> events;
  /// What went wrong each time that something was tried again.
  std::vector<std::string> retries;
  std::string server_log, scratch_folder;
  Seconds time{0};

  /// The differences from an earlier report, and what the model made of them.
  std::vector<std::string> differences;
  std::optional<bool> differences_matter;
  std::string judgement;

  void fail(std::string why) {
    status = Status::failed;
    reason = std::move(why);
  }
};

struct Run {
  std::string started, branch, server;
  /// Empty for a scripted run.
  std::string provider, model;
  /// The earlier report, if any, and its scenarios that this run lacks.
  std::string compared_with;
  std::vector<std::string> not_rerun;
  std::vector<Outcome> outcomes;
  Seconds time{0};

  [[nodiscard]] size_t count(Status status) const;
  [[nodiscard]] Status status() const { return count(Status::failed) ? Status::failed : Status::passed; }
  /// Such as "17 passed, 1 failed in 3.20 s".
  [[nodiscard]] std::string summary() const;
};

// Wording that the console and the reports share.

[[nodiscard]] std::string to_string(Status status);
[[nodiscard]] std::string to_string(Seconds time);
/// The latest step of a scripted scenario, with its file and line.
[[nodiscard]] std::string describe_step(const Outcome& outcome);
[[nodiscard]] std::string describe_judgement(const Outcome& outcome);
/// Valid UTF-8 in which control characters, other than tab and newline, are spelled out.
[[nodiscard]] std::string printable(const std::string& text);

}  // namespace guide
