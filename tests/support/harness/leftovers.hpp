#pragma once

// What a server holds and has left behind, as /proc and the file system show it.

#include <string>
#include <vector>

#include "guides/runner/client/scratch.hpp"

namespace leftovers {

struct Process {
  pid_t pid = 0;
  pid_t parent = 0;
  std::string name;
  /// Its start-up environment, each entry ended by a NUL. A zombie has none.
  std::string environment;
};

/// The process's children, including zombies.
[[nodiscard]] std::vector<Process> children(pid_t parent);
/// Every live process that has this scratch home, whoever its parent is now.
[[nodiscard]] std::vector<Process> processes(const guide::Scratch& scratch);
/// The same as sorted names, for comparing.
[[nodiscard]] std::vector<std::string> process_names(const guide::Scratch& scratch);
/// The pid of the server's guardian, or 0 if it has none.
[[nodiscard]] pid_t guardian_of(pid_t server);

/// What a process keeps open while it sleeps, sorted, without the numbers of sockets and pipes. A server
/// goes on working after its reply, and opens files for a moment as it does.
[[nodiscard]] std::vector<std::string> descriptors(pid_t pid);
/// Every path under a folder, sorted.
[[nodiscard]] std::vector<std::string> files(const std::filesystem::path& folder);
/// A line of /proc/PID/status, such as VmRSS.
[[nodiscard]] long kilobytes(pid_t pid, const std::string& field);

}  // namespace leftovers
