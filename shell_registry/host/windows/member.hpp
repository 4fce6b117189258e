#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/windows/job.hpp"

namespace shell_registry {

/// A process in a job object. While a copy of this lasts, its pid can't pass to another.
class Member {
 public:
  /// Nothing if it has ended, or the pid is by now a stranger's.
  static std::optional<Member> open(DWORD pid, const base::Job& job);

  [[nodiscard]] DWORD pid() const { return pid_; }
  /// It may have ended long ago, and its pid be another's.
  [[nodiscard]] DWORD parent_pid() const;
  [[nodiscard]] std::string program() const;
  /// "name (pid N)".
  [[nodiscard]] std::string label() const;
  /// These two are in units of 100 ns.
  [[nodiscard]] std::uint64_t started() const { return started_; }
  [[nodiscard]] std::uint64_t processor_time() const;
  /// What it has committed for itself, in RAM or the page file.
  [[nodiscard]] std::uint64_t memory() const;
  /// Nothing while it runs.
  [[nodiscard]] std::optional<int> exit_code() const;
  void kill() const;

 private:
  Member(DWORD pid, base::Handle handle);

  DWORD pid_;
  std::shared_ptr<const base::Handle> handle_;
  std::uint64_t started_;
};

}  // namespace shell_registry
