#pragma once

#include <string>

namespace shell_registry {

/// Whether /proc is there, and numbers processes as we do. One of another PID namespace shows strangers under
/// our processes' ids.
bool has_own_proc();

/// "/proc/PID/" and `entry`.
std::string proc_path(int pid, const std::string& entry);

}  // namespace shell_registry
