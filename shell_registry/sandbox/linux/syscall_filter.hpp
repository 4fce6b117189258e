#pragma once

#include <vector>

#include <linux/filter.h>

#include "base/posix/descriptor.hpp"

namespace shell_registry {

/// A seccomp filter for the ways out that no namespace or Landlock rule closes.
class SyscallFilter {
 public:
  /// Throws std::system_error on a processor for which there is no filter.
  SyscallFilter();

  /// Binds the calling process and all it starts, for good. Their calls of `connect` then wait for an answer
  /// on the descriptor that this returns, which is empty after a failure. Safe between fork and exec.
  [[nodiscard]] base::Descriptor enforce() const;

 private:
  std::vector<sock_filter> program_;
};

}  // namespace shell_registry
