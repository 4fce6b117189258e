#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/host/posix/nohup.hpp"

namespace shell_registry {

/// Ends the processes of a shell's Unix session, and gives them time to save their work.
///
/// Keep the terminal open and read it until `Stage::killing`: a hang-up would kill a program that handles
/// only TERM, and one that prints while it saves would fail or block.
class SessionKiller {
 public:
  enum class Stage {
    /// The shell may end by itself.
    waiting,
    /// The programs have had TERM. The shell is suspended, so that it does not go on to its next statement.
    saving,
    /// The shell has had HUP, and may run its EXIT trap.
    exiting,
    killing,
    done,
  };

  /// All that the guardian needs to take over, at any stage.
  struct Orders {
    [[nodiscard]] std::string encode() const;
    static Orders decode(const std::string& text);
    bool operator==(const Orders&) const = default;

    int session = 0;
    /// If the session's leader has another name, `exec` has made a program of it.
    std::string shell_name;
    NohupJobs nohup_jobs = NohupJobs::spared;
    /// The limit of `Stage::waiting`.
    Duration time_to_exit{};
    /// The limit of `Stage::saving`, and again of `Stage::exiting`.
    Duration grace{};
    Stage stage = Stage::waiting;
    /// The programs that have had TERM, and those that get it as soon as they can hear it.
    std::set<int> asked;
    std::set<int> to_ask;
  };

  SessionKiller(Orders orders, Time now)
      : orders_(std::move(orders)), stage_began_(now), shell_worked_(now) {}

  /// Does what is due, and returns how long to pause. `members` may hold other sessions' too.
  Duration step(std::vector<Process> members, Time now);
  [[nodiscard]] const Orders& orders() const { return orders_; }

 private:
  struct Targets {
    std::optional<Process> shell;
    std::vector<Process> programs;
    /// The groups in which a process is spared.
    std::set<int> shared_groups;
  };

  Targets sort_out(std::vector<Process> members);
  [[nodiscard]] bool is_stage_over(const Targets& targets, Time now) const;
  void begin_next_stage(const Targets& targets, Time now);
  void ask_programs(const Targets& targets);
  void ask(const Process& process);

  Orders orders_;
  Time stage_began_;
  /// When the exiting shell last had a program running.
  Time shell_worked_;
  std::set<int> spared_;
};

}  // namespace shell_registry
