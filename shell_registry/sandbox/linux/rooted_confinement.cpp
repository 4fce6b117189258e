#include "shell_registry/sandbox/linux/rooted_confinement.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <vector>

#include "base/linux/file_identity.hpp"
#include "base/linux/process_status.hpp"
#include "shell_registry/host/linux/proc.hpp"

namespace shell_registry {
namespace {

/// A process's pid in each PID namespace that it is in, from ours inwards.
std::vector<int> pids_by_namespace(int pid) {
  std::istringstream numbers(base::status_field(proc_path(pid, ""), "NSpid"));
  return {std::istream_iterator<int>(numbers), {}};
}

}  // namespace

std::optional<struct stat> RootedConfinement::find_file(const std::string& path) const {
  struct stat file{};
  const base::Descriptor found = base::open_in_root(root(), path.c_str());
  return found && ::fstat(found.get(), &file) == 0 ? std::optional(file) : std::nullopt;
}

int RootedConfinement::pid_inside(int pid) const {
  const auto pids = pids_by_namespace(pid);
  return depth_ < pids.size() ? pids[depth_] : pid;
}

void RootedConfinement::find_pid_namespace(int shell) {
  depth_ = std::max<std::size_t>(pids_by_namespace(shell).size(), 1) - 1;
}

}  // namespace shell_registry
