#include "bench/bare_pty.hpp"

#include <algorithm>
#include <cstdlib>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <utmp.h>

#include "base/posix/descriptor.hpp"

namespace bench {
namespace {

guide::Launch on_terminal(guide::Launch launch, int master) {
  if (unlockpt(master) != 0) throw base::system_failure("cannot unlock a terminal");
  launch.before_exec = [slave = std::string(ptsname(master))] {
    if (login_tty(open(slave.c_str(), O_RDWR)) != 0) _exit(126);
  };
  return launch;
}

}  // namespace

BarePty::BarePty(const guide::Scratch& scratch)
    : master_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), "cannot open a terminal"),
      shell_(on_terminal(scratch.launch({"sh", "-c", plain_bash}), master_.get())) {
  drain();
}

std::string BarePty::type(const std::string& line) {
  const std::string keys = line + '\n';
  if (write(master_.get(), keys.data(), keys.size()) != std::ssize(keys))
    throw base::system_failure("cannot type on the bare terminal");
  return drain();
}

std::string BarePty::drain() {
  constexpr std::size_t kept = 256;
  const guide::Deadline deadline = guide::Seconds(60);
  std::string tail;
  char chunk[65536];
  for (bytes_read_ = 0; !tail.ends_with(prompt);) {
    if (const auto count = read(master_.get(), chunk, sizeof chunk); count > 0) {
      bytes_read_ += count;
      const auto fresh = std::min<std::size_t>(count, kept);
      tail.append(chunk + count - fresh, fresh);
      tail.erase(0, tail.size() - std::min(tail.size(), kept));
      continue;
    }
    if (errno != EAGAIN) throw base::system_failure("cannot read the bare terminal");
    if (deadline.passed()) throw deadline.missed("a prompt on the bare terminal");
    pollfd readable{master_.get(), POLLIN, 0};
    poll(&readable, 1, deadline.slice_ms());
  }
  return tail.substr(0, tail.size() - prompt.size());
}

}  // namespace bench
