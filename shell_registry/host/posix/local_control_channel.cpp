#include "shell_registry/host/posix/local_control_channel.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/posix/private_files.hpp"

namespace shell_registry {
namespace {

/// Returns our end.
base::Descriptor open_channel(const Launch& launch, base::Descriptor& shell_end) {
  const char* doing = "opening a shell's control channel";
  std::array<int, 2> ends{};
  base::checked(launch.terminal_input ? ::pipe2(ends.data(), O_CLOEXEC)
                                      : ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
                doing);
  shell_end = base::Descriptor(ends[0]);
  base::Descriptor our_end(ends[1]);
  if (!launch.terminal_input) return our_end;
  // Such a shell opens its end by name, which a socket refuses. With ours open for reading too, a write to a
  // dead shell raises no SIGPIPE.
  const std::string name = "/proc/self/fd/" + std::to_string(our_end.get());
  return {::open(name.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC), doing};
}

}  // namespace

LocalControlChannel::LocalControlChannel(AsioLoop& loop, const Launch& launch, PrivateFiles& files, Pty& pty)
    : shell_id_(launch.shell_id),
      files_(files),
      pty_(pty),
      our_end_(loop, open_channel(launch, shell_end_)) {}

void LocalControlChannel::send(std::string_view line) {
  pty_.prioritise();
  const bool waiting = !unsent_.empty();
  unsent_ += line;
  if (!waiting) flush();
}

void LocalControlChannel::flush() {
  ssize_t sent = ::send(our_end_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent < 0 && errno == ENOTSOCK) sent = ::write(our_end_.get(), unsent_.data(), unsent_.size());
  if (sent < 0 && errno != EAGAIN) unsent_.clear();
  if (sent > 0) unsent_.erase(0, sent);
  if (!unsent_.empty()) our_end_.when_writable([this] { flush(); });
}

std::filesystem::path LocalControlChannel::command_file() const {
  return files_.folder(shell_id_) / "command";
}

std::optional<std::string> LocalControlChannel::write_command_file(std::string_view text) {
  try {
    auto file = command_file();
    base::write_private_file(file, text);
    return file;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

void LocalControlChannel::empty_command_file() {
  try {
    // Replaced, not cut short: a shell that has opened the file must not run half a command.
    base::replace_private_file(command_file(), {});
  } catch (
      const std::system_error&) {  // NOLINT(bugprone-empty-catch): the command is stopped by signal instead
  }
}

}  // namespace shell_registry
