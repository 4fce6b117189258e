#include "server/attach/own_terminal.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <tuple>

#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/system.hpp"
#include "server/mirror/captions.hpp"

namespace server::attach {
namespace {

/// How long a terminal that takes no output may delay the end.
constexpr int restore_timeout_ms = 500;

termios original_modes;
volatile std::sig_atomic_t taken_over = 0;

void take_over() {
  termios raw = original_modes;
  cfmakeraw(&raw);
  const bool was_taken = taken_over != 0;
  taken_over = 1;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  if (!was_taken) OwnTerminal::write("\x1b[?1049h");
}

/// Puts the terminal back as it was. This is safe in a signal handler.
void give_back() {
  // A background process that touches the terminal gets SIGTTOU, and would be suspended instead of ending.
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  if (taken_over == 0 || (foreground > 0 && foreground != getpgrp())) return;
  // CAN abandons a sequence that a signal has cut short.
  for (const std::string_view bytes : {std::string_view("\x18"), default_modes, {"\x1b[?1049l"}}) {
    pollfd writable{.fd = STDOUT_FILENO, .events = POLLOUT};
    if (poll(&writable, 1, restore_timeout_ms) <= 0) break;
    std::ignore = ::write(STDOUT_FILENO, bytes.data(), bytes.size());
  }
  // The rest of a password must not land in the person's own shell.
  tcflush(STDIN_FILENO, TCIFLUSH);
  tcsetattr(STDIN_FILENO, TCSANOW, &original_modes);
  taken_over = 0;
}

void give_back_and_die(int number) {
  give_back();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

OwnTerminal::OwnTerminal() {
  // If this process was started in the background, tcdrain suspends it until it is in the foreground.
  // Otherwise it would save the modes of the shell's line editor as the original ones.
  if (isatty(STDOUT_FILENO) == 0 || tcdrain(STDIN_FILENO) != 0 ||
      tcgetattr(STDIN_FILENO, &original_modes) != 0)
    throw std::runtime_error(
        "attach needs a terminal on stdin and stdout (with ssh or docker exec, add -t).");

  sigset_t survivable;
  sigemptyset(&survivable);
  constexpr std::array handled{SIGWINCH, SIGTSTP, SIGCONT};
  for (const int number : handled) sigaddset(&survivable, number);
  sigprocmask(SIG_BLOCK, &survivable, nullptr);
  signals_ = base::open_signal_queue(handled);

  for (const int number : {SIGCHLD, SIGURG, SIGTTIN, SIGTTOU}) sigaddset(&survivable, number);
  for (int number = 1; number < NSIG; ++number) {
    if (sigismember(&survivable, number) == 0) std::signal(number, give_back_and_die);
  }
  take_over();
}

OwnTerminal::~OwnTerminal() {
  give_back();
}

std::optional<shell_registry::Size> OwnTerminal::size() {
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0)
    return std::nullopt;
  return shell_registry::Size{.cols = window.ws_col, .rows = window.ws_row};
}

void OwnTerminal::write(std::string_view bytes) {
  while (!bytes.empty()) {
    // Another program may have left the terminal non-blocking.
    pollfd writable{.fd = STDOUT_FILENO, .events = POLLOUT};
    poll(&writable, 1, -1);
    const ssize_t written = ::write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (written >= 0 || errno != EAGAIN)
      bytes.remove_prefix(base::checked(written, "writing to the terminal"));
  }
}

void OwnTerminal::handle_signal() const {
  if (base::take_signal(signals_) == SIGTSTP) {
    give_back();
    std::raise(SIGSTOP);
  }
  take_over();
}

}  // namespace server::attach
