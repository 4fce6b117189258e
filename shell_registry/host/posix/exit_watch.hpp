#pragma once

#include "base/posix/descriptor.hpp"

namespace shell_registry {

/// A descriptor that becomes readable when a child of this process has ended. The child is not reaped.
/// Throws std::system_error.
base::Descriptor watch_exit(int child);

}  // namespace shell_registry
