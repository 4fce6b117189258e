"""The native program of these tests. `python -m actor PART [ARGUMENT...]` reads the same in both shells."""

import os
import shutil
import signal
import subprocess
import sys
import time
from ctypes import byref, c_ulong, c_void_p, windll
from msvcrt import get_osfhandle


def status(code: str) -> None:
    sys.exit(int(code))


def sleep(seconds: str | float) -> None:
    time.sleep(float(seconds))


def begin() -> None:
    """Says that it has begun, and never ends."""
    print(f"begun {os.getpid()}")
    sleep(600)


def stubborn() -> None:
    """The same, but it ignores Ctrl-C and Ctrl-Break."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    begin()


def saver() -> None:
    """The same, but Ctrl-C makes it rename its file `ready` to `saved`, which takes a while."""
    try:
        open("ready", "w").close()
        begin()
    except KeyboardInterrupt:
        sleep(0.5)
        os.rename("ready", "saved")


def family(name: str, *ancestors: str) -> None:
    """Starts a child, which writes both their ids to a file. Neither ends."""
    if ancestors:
        with open(name + ".part", "w") as file:
            print(*ancestors, os.getpid(), file=file)
        os.rename(name + ".part", name)
    else:
        subprocess.Popen([sys.executable, "-m", "actor", "family", name, str(os.getpid())])
    sleep(600)


def deaf(part: str, *words: str) -> None:
    """Plays a part while it and its children ignore Ctrl-C, as what Microsoft's `start /b` starts does."""
    windll.kernel32.SetConsoleCtrlHandler(None, True)
    globals()[part](*words)


def until(name: str) -> None:
    """Ends when a file exists."""
    while not os.path.exists(name):
        sleep(0.05)


def show(name: str) -> None:
    """Prints a file's text."""
    with open(name, encoding="utf-8") as file:
        sys.stdout.write(file.read())


def alternate() -> None:
    for number, stream in enumerate([sys.stdout, sys.stderr] * 2, 1):
        print(number, file=stream)


def terminals() -> None:
    """Says whether stdin and stdout are a console. isatty() would say so of NUL too."""
    print(*(windll.kernel32.GetConsoleMode(c_void_p(get_osfhandle(fd)), byref(c_ulong())) != 0 for fd in (0, 1)))


def size() -> None:
    print(*os.get_terminal_size(1) if sys.stdout.isatty() else shutil.get_terminal_size())


def password() -> None:
    """Asks on the console itself, with its echo off."""
    console = c_void_p(get_osfhandle(0))
    windll.kernel32.SetConsoleMode(console, 0x3)
    with open("CONOUT$", "w") as screen:
        screen.write("Password: ")
    print(f"\n{len(input())} letters")


def double(name: str) -> None:
    shutil.copy(sys.executable, name)


def hoard(megabytes: str) -> None:
    held = b"x" * (int(megabytes) << 20)
    sleep(len(held))


def shout() -> None:
    print(sys.stdin.read().upper(), end="")


def variable(name: str) -> None:
    print(os.environ.get(name, "none"))


def arguments(*words: str) -> None:
    print(*words, sep="|")


def terminate(pid: str, code: str) -> None:
    os.kill(int(pid), int(code))
    sleep(600)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    globals()[sys.argv[1]](*sys.argv[2:])
