#include "shell_registry/terminal/modes.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

bool on_by_default(int mode) {
  return mode == Modes::cursor_visible;
}

}  // namespace

void Modes::set(int mode, bool on) {
  const auto* found = std::ranges::find(known, mode);
  if (found != known.end()) changed_[found - known.begin()] = on != on_by_default(mode);
}

std::optional<bool> Modes::get(int mode) const {
  const auto* found = std::ranges::find(known, mode);
  if (found == known.end()) return std::nullopt;
  return changed_[found - known.begin()] != on_by_default(mode);
}

std::string Modes::repaint() const {
  std::string bytes;
  for (std::size_t index = 0; index < known.size(); ++index) {
    const int mode = known[index];
    if (!changed_[index]) continue;
    // More terminals know the keypad's older spelling.
    bytes += mode == application_keypad ? "\x1b="
                                        : "\x1b[?" + std::to_string(mode) + (on_by_default(mode) ? 'l' : 'h');
  }
  return bytes;
}

}  // namespace shell_registry
