#pragma once

#include <string>
#include <vector>

namespace shell_registry {

/// Whether /proc is there, and numbers processes as we do. One of another PID namespace shows strangers under
/// our processes' ids.
bool has_own_proc();

/// "/proc/PID/" and `entry`.
std::string proc_path(int pid, const std::string& entry);

/// The entries of a folder under /proc whose names are numbers.
std::vector<int> numbered_entries(const std::string& folder);

}  // namespace shell_registry
