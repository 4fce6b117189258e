#pragma once

#include <set>
#include <vector>

#include "shell_registry/host/posix/processes.hpp"

namespace shell_registry {

enum class NohupJobs {
  /// Nothing that a confined shell has started outlives it.
  ended,
  spared,
  /// They are spared, and one of the shell's commands has named nohup, so weaker traces of it count too.
  expected,
};

/// Of a session's members, the pids of the background jobs that nohup has started, and of their descendants.
std::set<int> nohup_jobs(const std::vector<Process>& members, NohupJobs policy);

}  // namespace shell_registry
