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
bool bears_trace_of_nohup(const Process& process, bool parent_ignores_hangup) {
  // A shell that nohup starts overwrites this, and so does a program that sets its title, as redis does.
  const std::string started = started_as(process);
  if (started == "nohup" || process.name == "nohup") return true;
  // GNU's nohup puts /dev/null, opened for writing, in the place of a terminal.
  if (os::has_unreadable_stdin(process.pid)) return true;

  // Neither is left by `nohup server &` in a script for sh, nor by `nohup bash -c server </dev/null &`. So a
  // process also counts if it is as nohup leaves one, unless a subshell has started it directly.
  const bool is_shells_job = process.pid == process.group || process.parent == process.session;
  return process.ignores(SIGHUP) && !parent_ignores_hangup && !process.ignores(SIGTERM) &&
         !process.only_forked && !os::uses_terminal(process.pid).value_or(true) &&
         (is_shells_job || !started.starts_with(process.name));
}

/// Without job control a job stays in the foreground, but it starts out ignoring Ctrl-C.
bool is_in_background(const Process& process) {
  return process.group != process.foreground_group || process.ignores(SIGINT);
}

}  // namespace

std::set<int> nohup_jobs(const std::vector<Process>& members) {
  std::set<int> ignoring_hangup;
  for (const Process& process : members) {
    if (process.ignores(SIGHUP) && process.pid != process.session) ignoring_hangup.insert(process.pid);
  }
  std::vector<int> found;
  std::multimap<int, int> followers;
  for (const Process& process : members) {
    if (process.pid == process.session) continue;
    if (is_in_background(process) && bears_trace_of_nohup(process, ignoring_hangup.contains(process.parent)))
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
