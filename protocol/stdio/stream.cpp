#include "protocol/stdio/stream.hpp"

#include <cerrno>
#include <climits>
#include <string>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"

namespace mcp {
namespace {

std::optional<std::size_t> bytes_moved(ssize_t count) {
  if (count > 0) return count;
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  return std::nullopt;
}

}  // namespace

Stream::Stream(int descriptor) : descriptor_(descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  if (S_ISSOCK(status.st_mode)) kind_ = Kind::socket;
  if (S_ISREG(status.st_mode)) kind_ = Kind::file;
  if (S_ISCHR(status.st_mode) && isatty(descriptor)) {
    // A terminal that polls as writable may have room for one byte only. Opened anew, its flags are ours.
    const auto path = "/proc/self/fd/" + std::to_string(descriptor);
    own_terminal_ = base::Descriptor(open(path.c_str(), O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (own_terminal_) {
      descriptor_ = own_terminal_.get();
      kind_ = Kind::own_terminal;
    }
  }
}

std::optional<std::size_t> Stream::read_some(std::span<char> buffer) const {
  if (kind_ == Kind::socket)
    return bytes_moved(recv(descriptor_, buffer.data(), buffer.size(), MSG_DONTWAIT));
  if (kind_ == Kind::pipe && ready_for(POLLIN) == 0) return 0;
  return bytes_moved(read(descriptor_, buffer.data(), buffer.size()));
}

std::optional<std::size_t> Stream::write_some(std::string_view bytes) const {
  if (kind_ == Kind::socket) {
    return bytes_moved(send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL));
  }
  if (kind_ == Kind::pipe) {
    if (ready_for(POLLOUT) == 0) return 0;
    bytes = bytes.substr(0, PIPE_BUF);  // All that a writable pipe promises to take.
  }
  return bytes_moved(write(descriptor_, bytes.data(), bytes.size()));
}

std::optional<std::size_t> Stream::unread_by_peer() const {
  int bytes = 0;
  if (kind_ == Kind::pipe) ioctl(descriptor_, FIONREAD, &bytes);
  if (kind_ == Kind::socket) {
    ioctl(descriptor_, TIOCOUTQ, &bytes);
    // Linux empties the queue of a socket that is closed with data unread, after setting an error on ours.
    if ((ready_for(0) & POLLERR) != 0) return std::nullopt;
  }
  return bytes;
}

bool Stream::hung_up() const {
  return ready_for(0) != 0;
}

int Stream::ready_for(short events) const {
  pollfd state{.fd = descriptor_, .events = events};
  poll(&state, 1, 0);
  return state.revents;
}

}  // namespace mcp
