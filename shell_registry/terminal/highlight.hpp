#pragma once

#include <cstddef>
#include <string>

namespace shell_registry {

/// Text that stands out by its looks alone, as a menu's selected entry does.
struct Highlight {
  /// From 0.
  std::size_t row;
  std::string text;
};

}  // namespace shell_registry
