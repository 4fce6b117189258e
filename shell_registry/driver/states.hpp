#pragma once

#include <algorithm>
#include <array>
#include <utility>

namespace shell_registry {

/// Where the conversation with a shell process stands.
enum class DriverState {
  /// The process has been launched, and loads its start-up files.
  loading,
  /// It has no step.
  ready,
  /// It has been given a step, but has not printed the begin mark.
  sent,
  /// The step is between its begin mark and its end mark.
  running,
  /// The step is being stopped, until the shell has answered and the step's processes are gone.
  stopping,
  /// A command has ended, and the last of its output is being read.
  draining,
  /// The process has exited, or has been ended.
  ended,
};

/// Every change of state that can happen, and why.
constexpr bool may_follow(DriverState from, DriverState to) {
  using enum DriverState;
  constexpr auto transitions = std::to_array<std::pair<DriverState, DriverState>>({
      {loading, sent},       // The start-up files have loaded, and the set-up step goes out.
      {ready, sent},         // There is a step to send.
      {sent, running},       // The begin mark has come.
      {sent, ready},         // The end mark has come alone: the shell lost the step.
      {sent, stopping},      // A timeout or an interrupt.
      {running, ready},      // The end mark of one of our own steps has come.
      {running, draining},   // That of a command has.
      {running, stopping},   // A timeout or an interrupt.
      {stopping, draining},  // The step has stopped.
      {draining, ready},     // The output has been read.
      {stopping, running},   // It waits for a process that we may not signal.
      {ended, loading},      // The first launch, or the second without start-up files.
  });
  return to == ended || std::ranges::count(transitions, std::pair(from, to)) > 0;
}

}  // namespace shell_registry
