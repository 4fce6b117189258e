#include "protocol/stdio/stream.hpp"

#include <array>
#include <cerrno>
#include <climits>
#include <string>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "protocol/stdio/posix/stream_state.hpp"

namespace mcp {
namespace {

std::optional<std::size_t> bytes_moved(ssize_t count) {
  if (count > 0) return count;
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  return std::nullopt;
}

std::string terminal_name(int descriptor) {
  std::array<char, 128> name{};
  return ttyname_r(descriptor, name.data(), name.size()) == 0 ? name.data() : "";
}

}  // namespace

Stream::State::State(int inherited) : descriptor(inherited) {
  struct stat status{};
  fstat(descriptor, &status);
  if (S_ISSOCK(status.st_mode)) kind = Kind::socket;
  if (S_ISREG(status.st_mode)) kind = Kind::file;
  // macOS can't poll /dev/null.
  if (S_ISCHR(status.st_mode) && !isatty(descriptor) && (ready_for(POLLIN) & POLLNVAL) != 0)
    kind = Kind::file;
  if (S_ISCHR(status.st_mode) && isatty(descriptor)) {
    // A terminal that polls as writable may have room for only one byte, so a write could block. Open it
    // again, which gives us our own O_NONBLOCK flag.
    const auto path = base::path_through(descriptor).value_or(terminal_name(descriptor));
    own_terminal = base::Descriptor(open(path.c_str(), O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (own_terminal) {
      descriptor = own_terminal.get();
      kind = Kind::own_terminal;
    }
  }
}

int Stream::State::ready_for(short events) const {
  pollfd state{.fd = descriptor, .events = events};
  poll(&state, 1, 0);
  return state.revents;
}

Stream::Stream(int descriptor) : state_(std::make_shared<State>(descriptor)) {}

Stream::~Stream() = default;

std::optional<std::size_t> Stream::read_some(std::span<char> buffer) const {
  if (state_->kind == State::Kind::socket)
    return bytes_moved(recv(state_->descriptor, buffer.data(), buffer.size(), MSG_DONTWAIT));
  if (state_->kind == State::Kind::pipe && state_->ready_for(POLLIN) == 0) return 0;
  return bytes_moved(read(state_->descriptor, buffer.data(), buffer.size()));
}

std::optional<std::size_t> Stream::write_some(std::string_view bytes) const {
  if (state_->kind == State::Kind::socket) {
    return bytes_moved(base::send_now(state_->descriptor, bytes));
  }
  if (state_->kind == State::Kind::pipe) {
    if (state_->ready_for(POLLOUT) == 0) return 0;
    bytes = bytes.substr(0, PIPE_BUF);  // All that a writable pipe promises to take.
  }
  return bytes_moved(write(state_->descriptor, bytes.data(), bytes.size()));
}

bool Stream::is_flushed() const {
  return true;
}

std::optional<std::size_t> Stream::unread_by_peer() const {
  if (state_->kind == State::Kind::pipe) return base::unread_in_pipe(state_->descriptor);
  if (state_->kind == State::Kind::socket) return base::unread_in_socket(state_->descriptor);
  return 0;
}

bool Stream::hung_up() const {
  // macOS reports a hang-up only if `poll` asks for some event, so ask for POLLOUT and ignore it.
  return state_->kind != State::Kind::file && (state_->ready_for(POLLOUT) & ~POLLOUT) != 0;
}

}  // namespace mcp
