#include "shell_registry/host/posix/pty_device.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include "base/posix/descriptor.hpp"

namespace shell_registry {

PtyDevice::PtyDevice(int cols, int rows)
    : master_(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)),
      size_{.ws_row = static_cast<unsigned short>(rows), .ws_col = static_cast<unsigned short>(cols)} {
  // The kernel reports running out of terminals as a full disk.
  const char* doing =
      !master_ && errno == ENOSPC ? "no pseudo-terminal is left" : "opening a pseudo-terminal";
  base::checked(master_.get(), doing);
  base::checked(::unlockpt(master_.get()), doing);
  std::array<char, 64> name{};
  base::checked(-::ptsname_r(master_.get(), name.data(), name.size()), doing);
  path_ = name.data();
  slave_ = base::Descriptor(::open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC), doing);

  struct stat file{};
  ::fstat(slave(), &file);
  number_ = file.st_rdev;
  ::tcgetattr(slave(), &modes_);
  // With flow control, a Ctrl+S in the input would hold back the shell's marks.
  modes_.c_iflag = (modes_.c_iflag | IUTF8) & ~IXON;
  reset();
}

TerminalModes PtyDevice::modes() const {
  termios now = modes_;
  ::tcgetattr(slave(), &now);
  return {(now.c_lflag & ICANON) != 0, (now.c_lflag & ECHO) != 0, static_cast<char>(now.c_cc[VEOF])};
}

std::size_t PtyDevice::unread_input() const {
  // Typed bytes reach the queue by way of a kernel worker. Polling waits for it; FIONREAD would not.
  pollfd input{.fd = slave(), .events = POLLIN};
  ::poll(&input, 1, 0);
  int count = 0;
  ::ioctl(slave(), FIONREAD, &count);
  return count;
}

void PtyDevice::reset() const {
  ::tcflush(slave(), TCIFLUSH);
  ::tcsetattr(slave(), TCSANOW, &modes_);
  ::tcflow(slave(), TCOON);
  ::ioctl(slave(), TIOCSWINSZ, &size_);
  ::ioctl(slave(), TIOCNXCL);
  // The shell's stdout shares these flags, and a program that dies may leave O_NONBLOCK among them.
  ::fcntl(slave(), F_SETFL, 0);
}

}  // namespace shell_registry
