#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/host/process_tree.hpp"

namespace shell_registry {

/// Which processes a far shell has, and which command started each, from the lists that init.far.jobs.sh
/// prints. A command's are those that started after it did and descend from no earlier process.
class FarJobs {
 public:
  /// A list of more processes than this is ignored.
  static constexpr std::size_t max_processes = 4096;
  /// How many pids one list that is typed may have, so that two such lists fit in a line of any terminal.
  static constexpr std::size_t max_pids_in_line = 48;

  // The fields of the marks R, J and L.
  void on_line_begun(std::string_view fields);
  void on_process(std::string_view fields);
  void on_list_end(std::string_view fields);

  /// What runs now is no job.
  void finish_startup();
  /// Processes that start with the next line belong to a new command.
  void begin_command();

  [[nodiscard]] bool has_jobs() const;
  [[nodiscard]] bool still_runs(const Job& job) const;
  [[nodiscard]] std::vector<Job> jobs_of_command() const;
  /// The processes that nohup has started, which are going to outlive the shell.
  [[nodiscard]] std::vector<Job> lasting() const;
  /// Whether one of the command's jobs reads a pipe and follows no other, as a process substitution does.
  [[nodiscard]] bool has_substitution() const;
  [[nodiscard]] std::size_t processes_of_command() const;
  /// The command's processes that are due that signal. Each gets TERM only once.
  [[nodiscard]] std::vector<int> take_targets(ProcessTree::Force force);
  /// The oldest process of each job. A new list is due when one of them ends.
  [[nodiscard]] std::vector<int> watched() const;

 private:
  /// Orders processes by age, and tells one from a later one with the same pid.
  struct Birth {
    /// In clock ticks, or 0 if the far side can't tell.
    std::uint64_t time = 0;
    int pid = 0;

    auto operator<=>(const Birth&) const = default;
  };
  struct Process {
    /// 0 for a child of the shell, and for an orphan.
    int parent = 0;
    bool reads_pipe = false;
    bool lasting = false;
    std::string name;
    /// The pid of its job's first process. 0 if it is no job's.
    int job = 0;
    bool of_command = false;
    bool terminated = false;
  };
  using Table = std::map<Birth, Process>;

  void attribute(Table& fresh) const;

  /// The processes of the latest whole list, and those of the list that is arriving.
  Table processes_;
  Table arriving_;
  std::optional<Birth> command_began_;
  /// A process that is born after this may be a job. Unset until the shell has started.
  std::optional<Birth> jobs_began_;
};

}  // namespace shell_registry
