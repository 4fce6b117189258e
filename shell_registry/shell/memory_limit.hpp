#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "shell_registry/host/event_loop.hpp"
#include "shell_registry/host/process_tree.hpp"
#include "shell_registry/notes.hpp"

namespace shell_registry {

/// Holds one shell's command, and each of its jobs, to `Config::max_memory_bytes`.
///
/// What is just over the limit is stopped as usual, and has the grace to save its work. What is far over is
/// killed at once, since it could fill the machine within the grace.
class MemoryLimit {
 public:
  /// What the shell is busy with.
  enum class Work {
    none,
    /// The server's own code, or a launcher that hosts another shell. Only jobs are limited then.
    exempt,
    command,
    /// A command that has been told to stop, for whatever reason.
    stopping_command,
  };

  /// The command and the jobs that have newly passed the limit.
  struct Overruns {
    /// It is for the caller to stop the command.
    std::optional<note::OverMemoryLimit> command;
    /// By `Job::pid`. They have been told to end.
    std::map<int, note::OverMemoryLimit> jobs;
    /// The shell itself went on growing, and has been killed.
    bool shell_killed = false;
  };

  MemoryLimit(const EventLoop& loop, std::uint64_t bytes, Duration grace)
      : loop_(loop), limit_(bytes), grace_(grace) {}

  void begin_command(ProcessTree& tree);
  Overruns enforce(ProcessTree& tree, Work work);
  /// When to call `enforce` again.
  [[nodiscard]] Time due() const { return due_; }

 private:
  /// A sum is not taken in one instant, so a process that ends meanwhile can make it too high. It therefore
  /// takes two looks in a row for a command or job to be over the limit.
  enum class Standing { within, suspected, over, shell_killed };

  struct LargeJob {
    /// When the job's grace ends. Nothing while it has been over the limit at only one look.
    std::optional<Time> kill_at;
  };

  void enforce_on_command(ProcessTree& tree, const MemoryUse& use, Work work, Overruns& overruns);
  void enforce_on_jobs(ProcessTree& tree, const std::map<int, MemoryUse>& jobs, Overruns& overruns);
  [[nodiscard]] bool is_far_over(std::uint64_t bytes) const { return bytes > limit_ + limit_ / 4; }
  [[nodiscard]] std::uint64_t since_command_began(std::uint64_t bytes) const;
  [[nodiscard]] Duration time_to_reach_limit(const ShellMemoryUse& use) const;

  const EventLoop& loop_;
  std::uint64_t limit_;
  Duration grace_;
  Time due_;
  /// The shell's own memory when the command began. What earlier commands have left in its variables is not
  /// held against this one.
  std::uint64_t shell_before_ = 0;
  Standing command_ = Standing::within;
  std::map<int, LargeJob> large_jobs_;
};

}  // namespace shell_registry
