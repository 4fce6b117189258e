#pragma once

#include <vector>

#include "base/windows/handle.hpp"

namespace base {

/// Processes and all that they start. The system ends them when the job is destroyed, even if that is because
/// this process has been killed. None of them can leave it. `ProcessStart::job` adds one.
class Job {
 public:
  /// Throws std::system_error.
  Job();

  /// The pids of the live members, at most 65,536. Empty if the system does not say.
  [[nodiscard]] std::vector<DWORD> pids() const;
  /// Does not wait for them to be gone.
  void terminate(UINT exit_code) const noexcept;

  [[nodiscard]] HANDLE get() const { return handle_.get(); }

 private:
  Handle handle_;
};

}  // namespace base
