#pragma once

#include <cstdint>
#include <optional>

#include "shell_registry/host/process_tree.hpp"
#include "shell_registry/output/output.hpp"

namespace shell_registry {

/// Judges whether the kernel has killed a process of one command or job because memory ran out.
///
/// The kernel only counts such kills, and the victim is not our child. So a kill is put down to a command if
/// it came while the command ran, and the way in which the command ended fits.
class OomWatch {
 public:
  /// A watch that never finds a kill.
  OomWatch() = default;
  /// For a command or job that starts now.
  explicit OomWatch(ProcessTree& tree);

  /// Whether a kill for lack of memory has struck the command or job. Ask only once, when it has ended, since
  /// a yes claims that kill.
  [[nodiscard]] bool struck_command(ProcessTree& tree, int exit_code, Output& output) const;
  [[nodiscard]] bool struck_job(ProcessTree& tree, std::optional<int> exit_code) const;

 private:
  /// Null unless there has been a kill since the start.
  [[nodiscard]] OomKills* recount(ProcessTree& tree) const;
  [[nodiscard]] bool claim_kill(OomKills& kills) const;
  [[nodiscard]] bool has_no_other_suspect(const OomKills& kills) const;

  std::optional<std::uint64_t> kills_before_;
};

}  // namespace shell_registry
