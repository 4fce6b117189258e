#include "shell_registry/terminal/character_width.hpp"

#include <array>
#include <utility>

#include <libtsm.h>

namespace shell_registry {

int character_width(char32_t code) {
  // Cache the widths. libtsm searches two tables for each character, which would take most of the time for
  // text that is not ASCII.
  thread_local std::array<std::pair<char32_t, int>, 512> recent{};
  auto& [known, columns] = recent[code % recent.size()];
  if (std::exchange(known, code) != code) columns = static_cast<int>(tsm_ucs4_get_width(code));
  return columns;
}

}  // namespace shell_registry
