// Windows' headers define `far` and `near` as nothing, for the sake of 16-bit programs, which would erase our
// members of those names. This stands in front of the header that does so, whoever includes it.
#pragma GCC system_header
#include_next <minwindef.h>

#undef far
#undef near
#undef FAR
#undef NEAR
#define FAR
#define NEAR
