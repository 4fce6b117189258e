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
  /// The parent may have ended long ago, and its pid may be another's.
  [[nodiscard]] DWORD parent_pid() const;
  /// The name of its program, without the folder and the ending.
  [[nodiscard]] std::string program() const;
  /// "name (pid N)".
  [[nodiscard]] std::string label() const;
  [[nodiscard]] std::uint64_t started() const { return started_; }
  /// How many processor cycles it has used. Its processor times would count only in ticks of 16 ms.
  [[nodiscard]] std::uint64_t cycles() const;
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
