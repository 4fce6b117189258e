#pragma once

#include <map>
#include <optional>
#include <string>

namespace shell_registry {

/// The states that a far shell has printed. One read may bring several, before the driver has come to the
/// mark that asks for the first. Together they hold at most `ShellState::max_bytes`.
class FarStates {
 public:
  /// The checkpoint number of a state that was saved between commands.
  static constexpr int no_checkpoint = 0;

  void begin(int checkpoint);
  /// Adds a part to the state that has begun last. Nothing means that the part was malformed, which drops
  /// that state.
  void add(const std::optional<std::string>& part);
  /// Nothing if it has not come, or was malformed or too long.
  std::optional<std::string> take(int checkpoint);

 private:
  std::map<int, std::string> texts_;
  int latest_ = no_checkpoint;
  std::size_t bytes_ = 0;
};

}  // namespace shell_registry
