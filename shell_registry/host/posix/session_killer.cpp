#include "shell_registry/host/posix/session_killer.hpp"

#include <algorithm>
#include <csignal>

#include "shell_registry/host/posix/processes.hpp"

namespace shell_registry {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kill_after_pause{300};
/// A process in uninterruptible sleep dies when it wakes; that is not worth waiting for.
constexpr milliseconds max_total_pause{700};

}  // namespace

std::optional<milliseconds> SessionKiller::step() {
  std::vector<int> occupied;
  for (const Process& process : session_members(sessions_)) {
    const bool by_force = paused_ >= kill_after_pause;
    // No fork escapes a signal to its group, and a group never reaches outside its session.
    if (by_force && process.group > 1) ::killpg(process.group, SIGKILL);
    if (!send_signal(process, by_force ? SIGKILL : 0)) continue;
    if (paused_.count() == 0) {
      for (const int signal : {SIGHUP, SIGTERM, SIGCONT}) send_signal(process, signal);
    }
    occupied.push_back(process.session);
  }
  // The id of an empty session can pass to a stranger, so it is never looked at again.
  std::erase_if(sessions_, [&](int session) { return std::ranges::count(occupied, session) == 0; });
  if (sessions_.empty() || paused_ >= max_total_pause) return std::nullopt;

  const auto pause = std::clamp(paused_ / 2, milliseconds(1), milliseconds(20));
  paused_ += pause;
  return pause;
}

}  // namespace shell_registry
