#pragma once
#pragma GCC system_header

// Windows defines these 16-bit keywords away, but `far` is one of our words.
#include_next <minwindef.h>
#undef far
#undef near
