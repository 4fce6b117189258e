#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shell_registry/files/file_job.hpp"
#include "shell_registry/shell/command.hpp"

namespace shell_registry {

/// One shell's part in a FileJob, which is all that a Level knows of files. While the shell runs the file
/// helper, this has its terminal in place of the agent.
class FileWork {
 public:
  /// `link` is one of the job's.
  FileWork(std::shared_ptr<FileJob> job, FileLink& link) : job_(std::move(job)), link_(&link) {}

  [[nodiscard]] std::vector<std::string> command_line(const SystemTools& tools,
                                                      const std::string& terminal) const {
    return link_->command_line(tools, terminal);
  }

  /// Takes the helper's answers out of what the terminal has printed. Returns the rest, which is some job's.
  [[nodiscard]] std::string take_answers(std::string_view printed) const { return link_->feed(printed); }
  /// Types what the helper is to get. Returns when to call it again.
  [[nodiscard]] Time advance(Tty& tty, Time now, bool is_stopping_locally) const;
  void abandon() const { link_->abandon(); }
  /// Call this when the helper has ended. It gives `command` the job's result, and returns the exit code that
  /// stands for that.
  [[nodiscard]] int finish(Command& command, CommandStatus status) const;

  /// Whether a call that needs this shell should wait for it, and not be refused.
  [[nodiscard]] bool will_end_soon(Duration age) const;
  /// The job's result, or how far it has come.
  [[nodiscard]] auto result() const { return job_->result(); }

 private:
  std::shared_ptr<FileJob> job_;
  FileLink* link_;
};

}  // namespace shell_registry
