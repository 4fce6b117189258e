#pragma once

#include <sys/syscall.h>
#include <unistd.h>

/// Boost.Process calls this function of glibc's on every Linux.
inline int close_range(unsigned first, unsigned last, int flags) {
  return static_cast<int>(::syscall(SYS_close_range, first, last, flags));
}
