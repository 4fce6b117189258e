#include "shell_registry/host/posix/local_control_channel.hpp"

#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"

namespace shell_registry {

base::Descriptor LocalControlChannel::open_channel(const Launch& launch) {
  const std::string doing = "opening a shell's control channel";
  // A shell whose stdin is the terminal opens its end by name, which a socket refuses.
  auto [theirs, ours] = launch.terminal_input ? base::open_pipe(base::Blocking::yes, doing)
                                              : base::open_socket_pair(base::Blocking::yes, doing);
  shell_end_ = std::move(theirs);
  if (launch.terminal_input) {
    spare_reader_ = base::Descriptor(::fcntl(shell_end_.get(), F_DUPFD_CLOEXEC, 0), doing);
    base::checked(::fcntl(ours.get(), F_SETFL, O_NONBLOCK), doing);
  }
  return std::move(ours);
}

LocalControlChannel::LocalControlChannel(AsioLoop& loop, const Launch& launch, PrivateFiles& files, Pty& pty,
                                         Confinement& confinement)
    : FileControlChannel(launch, files),
      pty_(pty),
      confinement_(confinement),
      our_end_(std::in_place, loop, open_channel(launch)) {}

void LocalControlChannel::send(std::string_view line) {
  if (!confinement_.renew()) return;
  pty_.prioritise();
  const bool waiting = !unsent_.empty();
  unsent_ += line;
  if (!waiting) flush();
}

void LocalControlChannel::flush() {
  const ssize_t sent = spare_reader_ ? ::write(our_end_->get(), unsent_.data(), unsent_.size())
                                     : base::send_now(our_end_->get(), unsent_);
  if (sent < 0 && errno != EAGAIN) unsent_.clear();
  if (sent > 0) unsent_.erase(0, sent);
  if (!unsent_.empty()) our_end_->when_writable([this] { flush(); });
}

std::optional<std::string> LocalControlChannel::write_command_file(std::string_view text) {
  auto file = FileControlChannel::write_command_file(text);
  // If a cleaner of /tmp has deleted the folder, an isolated shell does not see the new one.
  return file && confinement_.shows(*file) ? file : std::nullopt;
}

}  // namespace shell_registry
