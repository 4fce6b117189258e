"""Prints ID@START for each of the given processes that is running. Wine 8's tasklist prints nothing."""

import sys
from ctypes import byref, c_uint64, c_void_p, windll

QUERY_AND_SYNCHRONIZE = 0x1000 | 0x100000
WAIT_TIMEOUT = 0x102

kernel32 = windll.kernel32
kernel32.OpenProcess.restype = c_void_p

for pid in sys.argv[1:]:
    process = c_void_p(kernel32.OpenProcess(QUERY_AND_SYNCHRONIZE, False, int(pid)))
    if process and kernel32.WaitForSingleObject(process, 0) == WAIT_TIMEOUT:
        start, unused = c_uint64(), c_uint64()
        kernel32.GetProcessTimes(process, byref(start), byref(unused), byref(unused), byref(unused))
        print(f"{pid}@{start.value}")
