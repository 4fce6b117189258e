#pragma once

#include <vector>

#include "base/posix/system.hpp"

namespace base {

/// This process's, and perhaps one that has been closed again. If the system does not list them, only those
/// below 65,536 are found.
std::vector<int> open_descriptors();

/// Closes every descriptor from `first` on.
void close_from(int first, Closing closing);

}  // namespace base
