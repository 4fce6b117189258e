#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/host/activity.hpp"
#include "shell_registry/notes.hpp"

namespace shell_registry {

/// Keeps when a command last printed, and when it was last seen to use a processor.
class LivenessMeter {
 public:
  LivenessMeter() = default;
  explicit LivenessMeter(Time began) : began_(began), looked_(began) {}

  void on_output(Time now) { printed_ = now; }
  /// Takes output that has stayed within the cursor's line. `line` is how that line reads now.
  void on_redraw(std::string_view line, Time now);
  void on_look(const Activity& activity, Time now);

  [[nodiscard]] note::Liveness judge(Time now) const;
  [[nodiscard]] Time looked() const { return looked_; }
  [[nodiscard]] Time printed() const { return printed_; }

 private:
  Time began_;
  Time looked_;
  Time printed_;
  Time spun_;
  /// The latest line that was redrawn and not blank. Every character that a spinner may show is replaced with
  /// `|`, so that a mere turn compares equal.
  std::u32string redrawn_;
  Time worked_;
  std::optional<std::uint64_t> work_;
  bool out_of_sight_ = false;
};

}  // namespace shell_registry
