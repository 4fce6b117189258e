#include "shell_registry/host/posix/nohup.hpp"

#include <csignal>
#include <filesystem>
#include <map>

#include "base/strings.hpp"
#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {
namespace {

/// bash and zsh put the program that they start in its variable `_`. Empty if there is none.
std::string started_as(const Process& process) {
  const std::string environment = os::initial_environment(process.pid);
  for (std::string_view rest = environment; !rest.empty();) {
    const std::string_view entry = base::take_until(rest, '\0');
    if (entry.starts_with("_=")) return std::filesystem::path(entry.substr(2)).filename();
  }
  return "";
}

/// nohup becomes the program that it starts, so only its traces are left, and no one of them always is.
/// That HUP is ignored proves nothing either way: `trap` does that too, and Node undoes it.
bool bears_trace_of_nohup(const Process& process, bool parent_ignores_hangup, NohupJobs policy) {
  // The plainest trace is `_`. But a shell that nohup starts overwrites that, and so does a program that sets
  // its title, as redis does.
  const std::string started = started_as(process);
  if (started == "nohup" || process.name == "nohup") return true;
  // GNU's nohup puts /dev/null, opened for writing, in the place of a terminal.
  if (os::has_unreadable_stdin(process.pid)) return true;

  // Otherwise it must be as nohup leaves a process, with something to suggest that nohup has done that.
  if (!process.ignores(SIGHUP) || parent_ignores_hangup || process.ignores(SIGTERM) || process.only_forked ||
      os::uses_terminal(process.pid).value_or(true))
    return false;
  // As after `nohup bash -c server </dev/null &`.
  if (process.pid == process.group || process.parent == process.session) return policy == NohupJobs::expected;
  // As after `nohup server &` in a script for sh, which leaves `_` as it was.
  return started.empty() ? policy == NohupJobs::expected : !started.starts_with(process.name);
}

/// Without job control a job stays in the foreground, but it starts out ignoring Ctrl-C.
bool is_in_background(const Process& process) {
  return process.group != process.foreground_group || process.ignores(SIGINT);
}

}  // namespace

std::set<int> nohup_jobs(const std::vector<Process>& members, NohupJobs policy) {
  if (policy == NohupJobs::ended) return {};
  std::set<int> ignoring_hangup;
  for (const Process& process : members) {
    if (process.ignores(SIGHUP) && process.pid != process.session) ignoring_hangup.insert(process.pid);
  }
  std::vector<int> found;
  std::multimap<int, int> followers;
  for (const Process& process : members) {
    if (process.pid == process.session) continue;
    if (is_in_background(process) &&
        bears_trace_of_nohup(process, ignoring_hangup.contains(process.parent), policy))
      found.push_back(process.pid);
    followers.emplace(process.parent, process.pid);
    // The rest of `nohup server | tee log &`, without which the server would die of SIGPIPE.
    followers.emplace(process.group, process.pid);
  }
  for (std::size_t next = 0; next < found.size(); ++next) {
    while (auto follower = followers.extract(found[next])) found.push_back(follower.mapped());
  }
  return {found.begin(), found.end()};
}

}  // namespace shell_registry
