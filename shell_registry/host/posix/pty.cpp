#include "shell_registry/host/posix/pty.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {
namespace {

/// What one shell may deliver before the others have their turn.
constexpr std::size_t turn_bytes = std::size_t{16} << 10;

/// For this long after a shell is addressed, the others are read a little at a time, with rests. A program
/// that floods its terminal then blocks, instead of competing with the new command for the processors.
constexpr std::chrono::milliseconds priority_window{5};
constexpr std::chrono::milliseconds rest_time{2};
/// Longer input gives its shell no priority. It is typed for a file's copy, whose source must not be slowed
/// down.
constexpr std::size_t max_prioritised_input = 256;

/// About what a terminal takes at once. To search more than this for signal keys would be wasted.
constexpr std::size_t typed_bytes_a_call = std::size_t{8} << 10;

/// Bounds the reading of input that is to be discarded. It is more lines than a terminal holds.
constexpr int max_discarded_lines = 1 << 18;

constexpr const char* opening_terminal = "opening a pseudo-terminal";

base::Descriptor open_master(const std::string& root) {
  constexpr int flags = O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC;
  const int master = root.empty() ? ::posix_openpt(flags) : ::open((root + "/dev/ptmx").c_str(), flags);
  // The kernel reports running out of terminals as a full disk.
  return {master, master < 0 && errno == ENOSPC ? "no pseudo-terminal is left" : opening_terminal};
}

}  // namespace

Pty::Pty(AsioLoop& loop, Size size, Time& last_addressed, std::string root)
    : loop_(loop),
      root_(std::move(root)),
      master_(loop, open_master(root_)),
      size_{.ws_row = static_cast<unsigned short>(size.rows),
            .ws_col = static_cast<unsigned short>(size.cols)},
      last_addressed_(last_addressed) {
  if (root_.empty()) base::checked(::grantpt(master_.get()), opening_terminal);
  base::checked(::unlockpt(master_.get()), opening_terminal);
  std::array<char, 64> name{};
  if (::ptsname_r(master_.get(), name.data(), name.size()) != 0) throw base::system_failure(opening_terminal);
  path_ = name.data();
  slave_ = base::Descriptor(::open((root_ + path_).c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC), opening_terminal);

  struct stat file{};
  ::fstat(slave(), &file);
  device_ = {file.st_rdev, file.st_dev};
  ::tcgetattr(slave(), &modes_);
  // With flow control, a Ctrl+S in the input would hold back the shell's marks.
  modes_.c_iflag = (modes_.c_iflag | IUTF8) & ~IXON;
  names_foreground_ = ::tcgetpgrp(master_.get()) >= 0;
  // Nothing reads the terminal yet. So a kernel that turns a reader away now always does, and its refusals
  // show nothing.
  shows_readers_ = os::terminal_admits_one_reader() && !turns_readers_away();
  reset();
  await_output();
}

void Pty::await_output() {
  master_.when_readable([this] { on_readable(); });
}

void Pty::on_readable() {
  const Time recently = loop_.now() - priority_window;
  if (last_addressed_ > recently && addressed_ <= recently) {
    turn_ = 1;
    rest_ = loop_.at(loop_.now() + rest_time, [this] { await_output(); });
  } else {
    turn_ = turn_bytes;
    await_output();
  }
  loop_.wake();
}

void Pty::prioritise() {
  last_addressed_ = addressed_ = loop_.now();
}

std::size_t Pty::take_turn() {
  return std::exchange(turn_, 0);
}

std::string_view Pty::read() {
  const ssize_t size = ::read(master_.get(), buffer_.data(), buffer_.size());
  return {buffer_.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::size_t Pty::type(std::string_view bytes) {
  if (bytes.size() <= max_prioritised_input) prioritise();
  typed_ = true;
  bytes = bytes.substr(0, typed_bytes_a_call);
  if (send_key_signal_ && !bytes.empty()) {
    if (const int signal = signal_for(bytes.front()); signal != 0 && send_key_signal_(signal)) return 1;
    const auto is_signal = [&](unsigned char key) {
      return key < ' ' && key != '\n' && signal_for(static_cast<char>(key)) != 0;
    };
    bytes = {bytes.begin(), std::find_if(bytes.begin() + 1, bytes.end(), is_signal)};
  }
  return std::max<ssize_t>(::write(master_.get(), bytes.data(), bytes.size()), 0);
}

int Pty::signal_for(char key) const {
  termios now{};
  const auto code = static_cast<cc_t>(key);
  if (code >= ' ' || code == _POSIX_VDISABLE || ::tcgetattr(slave(), &now) != 0 || (now.c_lflag & ISIG) == 0)
    return 0;
  if (code == now.c_cc[VINTR]) return SIGINT;
  if (code == now.c_cc[VQUIT]) return SIGQUIT;
  return code == now.c_cc[VSUSP] ? SIGTSTP : 0;
}

std::optional<int> Pty::foreground_group() const {
  return names_foreground_ ? std::optional(::tcgetpgrp(master_.get())) : std::nullopt;
}

std::optional<bool> Pty::has_blocked_reader() const {
  return shows_readers_ ? std::optional(turns_readers_away()) : std::nullopt;
}

bool Pty::turns_readers_away() const {
  // Linux lets one reader in at a time, and turns a non-blocking one away even if it asks for no bytes.
  const base::Descriptor probe(::open((root_ + path_).c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  char unused = 0;
  return probe && ::read(probe.get(), &unused, 0) < 0 && errno == EAGAIN;
}

void Pty::interrupt_foreground() const {
  ::ioctl(master_.get(), TIOCSIG, SIGINT);
}

std::optional<TerminalModes> Pty::modes() const {
  termios now{};
  if (::tcgetattr(slave(), &now) != 0) return std::nullopt;
  return {{(now.c_lflag & ICANON) != 0, (now.c_lflag & ECHO) != 0, static_cast<char>(now.c_cc[VEOF]),
           (now.c_oflag & OPOST) == 0}};
}

std::optional<std::size_t> Pty::unread_input() const {
  // Typed bytes reach the queue by way of a kernel worker. Polling waits for it; FIONREAD would not.
  pollfd input{.fd = slave(), .events = POLLIN};
  ::poll(&input, 1, 0);
  int count = 0;
  ::ioctl(slave(), FIONREAD, &count);
  return count;
}

std::size_t Pty::input_room() const {
  return os::terminal_input_room().value_or(Tty::input_room());
}

void Pty::discard_input() {
  const bool typed = std::exchange(typed_, false);
  if (::tcflush(slave(), TCIFLUSH) == 0 || !typed) return;
  // gVisor can't flush, so the input is read instead. It hands over only whole lines.
  termios silent = modes_;
  silent.c_lflag &= ~(ECHO | ECHONL);
  ::tcsetattr(slave(), TCSANOW, &silent);
  const base::Descriptor reader(
      ::open((root_ + path_).c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (!reader || ::write(master_.get(), "\n", 1) < 0) return;
  std::array<char, 4096> unread;
  for (int line = 0; line < max_discarded_lines && ::read(reader.get(), unread.data(), unread.size()) >= 0;)
    ++line;
}

void Pty::reset() {
  discard_input();
  ::tcsetattr(slave(), TCSANOW, &modes_);
  ::tcflow(slave(), TCOON);
  ::ioctl(slave(), TIOCSWINSZ, &size_);
  ::ioctl(slave(), TIOCNXCL);
  // The shell's stdout shares these flags, and a program that dies may leave O_NONBLOCK among them.
  ::fcntl(slave(), F_SETFL, 0);
}

}  // namespace shell_registry
