#pragma once

#include <memory>
#include <vector>

#include "shell_registry/shell/command.hpp"
#include "shell_registry/shell/oom_watch.hpp"

namespace shell_registry {

/// Follows the jobs that one shell's commands have left running, so that their ends become news.
///
/// They are not our children, so nothing tells us of an end. We look for ends only when somebody could hear
/// of them, so that a server with nothing but jobs stays asleep.
class JobWatch {
 public:
  /// How many jobs are followed at a time. Further ones are neither named nor followed.
  static constexpr std::size_t max_jobs = 256;
  /// A job that starts while this many run gets no exit code, since following one takes a descriptor.
  static constexpr std::size_t max_exit_codes = 16;

  /// Starts to follow the jobs of a command that has just ended. `oom` is that command's.
  void add(const std::shared_ptr<Command>& command, const OomWatch& oom, ProcessTree& tree, Time now);
  /// Adds the reason for which a job is being stopped to the notes of the command that has left it. False if
  /// that command is not known.
  bool explain_stop(int job, const Note& reason);
  /// Looks which jobs have ended, unless the last look was only a moment ago. Returns when to call it again.
  Time look(ProcessTree& tree, Time now);
  /// The shell has been ended, and its jobs with it.
  void forget_all();
  /// Looks now, however recent the latest look was.
  void drop_ended(ProcessTree& tree, Time now);
  [[nodiscard]] bool empty() const { return watched_.empty(); }

 private:
  struct Watched {
    Job job;
    /// Weak, since the history drops old commands.
    std::weak_ptr<Command> command;
    ExitCodeSource exit_code;
    OomWatch oom;
  };

  std::vector<Watched> watched_;
  Time next_look_;
};

}  // namespace shell_registry
