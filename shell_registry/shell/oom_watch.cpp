#include "shell_registry/shell/oom_watch.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// A shell's exit code for a program that SIGKILL has ended.
constexpr int killed_code = 137;
/// How many of the latest kills are remembered as explained.
constexpr std::uint64_t remembered_kills = 256;
/// How much of the end of a command's output is searched for a report of a kill.
constexpr std::int64_t searched_lines = 50;
constexpr std::size_t searched_chars = 16'000;

/// Whether a shell or build tool has said that its child was killed, as gcc does with "Killed signal
/// terminated program cc1plus". In `make | tail`, no exit code shows that.
bool reports_kill(Output& output) {
  const auto reader = output.select({.from_line = -searched_lines, .max_chars = searched_chars});
  std::optional<Excerpt> tail;
  while (!tail) tail = reader->step();
  return base::contains_any(base::lower_case(tail->text), {"killed", "sigkill", "signal 9", "error 137"});
}

}  // namespace

OomWatch::OomWatch(ProcessTree& tree) {
  if (const OomKills* kills = tree.oom_kills()) kills_before_ = kills->count;
}

bool OomWatch::struck_command(ProcessTree& tree, int exit_code, Output& output) const {
  OomKills* kills = recount(tree);
  if (kills == nullptr) return false;
  if (exit_code == killed_code || reports_kill(output)) return claim_kill(*kills);
  return exit_code != 0 && has_no_other_suspect(*kills);
}

bool OomWatch::struck_job(ProcessTree& tree, std::optional<int> exit_code) const {
  OomKills* kills = recount(tree);
  if (kills == nullptr) return false;
  if (exit_code == killed_code) return claim_kill(*kills);
  return exit_code != 0 && has_no_other_suspect(*kills);
}

OomKills* OomWatch::recount(ProcessTree& tree) const {
  OomKills* kills = kills_before_ ? tree.oom_kills() : nullptr;
  return kills != nullptr && kills->count > *kills_before_ ? kills : nullptr;
}

/// Puts one of the kills since the start down to this command or job. A kill has one victim, so this fails if
/// others have claimed them all.
bool OomWatch::claim_kill(OomKills& kills) const {
  const std::uint64_t forgotten = kills.count - std::min(kills.count, remembered_kills);
  kills.explained.erase(kills.explained.begin(), kills.explained.upper_bound(forgotten));
  for (std::uint64_t kill = std::max(*kills_before_, forgotten) + 1; kill <= kills.count; ++kill) {
    if (kills.explained.insert(kill).second) return true;
  }
  return false;
}

/// For a failure that shows no sign of a kill, as that of `make >log 2>&1`. Within our cgroup the kernel
/// takes the shells' processes first, but the machine's count also has the victims of other cgroups' limits.
bool OomWatch::has_no_other_suspect(const OomKills& kills) const {
  return kills.in_own_cgroup && kills.explained.upper_bound(*kills_before_) == kills.explained.end();
}

}  // namespace shell_registry
