#pragma once

#include <vector>

#include "base/posix/system.hpp"

namespace base {

/// This process's open descriptors, and perhaps the one that was used to list them, which is closed again. If
/// the system does not list them, only those below 65,536 are found.
std::vector<int> open_descriptors();

/// Closes every descriptor from `first` on.
void close_from(int first, Closing closing);

/// Lets this process open as many as it may. The usual soft limits would do for 150 shells, or 35 on macOS.
void raise_descriptor_limit();
/// Undoes that, between fork and exec. A program that uses `select` can't take more.
void restore_descriptor_limit();

}  // namespace base
