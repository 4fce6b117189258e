#pragma once

// What Boost.Process 1.81 takes for granted, but gets only from Boost.Filesystem and glibc.

#include <boost/optional.hpp>
#include <boost/type_traits/decay.hpp>
#include <boost/type_traits/is_convertible.hpp>

#ifdef __linux__
#include <sys/syscall.h>
#include <unistd.h>

inline int close_range(unsigned first, unsigned last, int flags) {
  return static_cast<int>(::syscall(SYS_close_range, first, last, flags));
}
#endif
