#pragma once

#include <set>
#include <vector>

#include "shell_registry/host/posix/processes.hpp"

namespace shell_registry {

/// Of a session's members, the pids of the background jobs that nohup has started, and of their descendants.
std::set<int> nohup_jobs(const std::vector<Process>& members);

}  // namespace shell_registry
