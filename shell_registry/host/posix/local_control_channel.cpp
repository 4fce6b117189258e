#include "shell_registry/host/posix/local_control_channel.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/posix/file.hpp"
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

LocalControlChannel::LocalControlChannel(AsioLoop& loop, const Launch& launch, PrivateFiles& files, Pty& pty,
                                         IsolatedSandbox* sandbox)
    : shell_id_(launch.shell_id),
      shell_type_(launch.shell_type),
      state_folder_(launch.writable_folder()),
      files_(files),
      pty_(pty),
      sandbox_(sandbox),
      our_end_(loop, open_channel(launch, shell_end_)) {}

void LocalControlChannel::send(std::string_view line) {
  if (sandbox_ != nullptr && !sandbox_->keep_covered()) return;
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

std::optional<std::string> LocalControlChannel::write_command_file(std::string_view text) {
  try {
    auto file = files_.folder(shell_id_) / shell_type_;
    base::write_private_file(file, text);
    // If a cleaner of /tmp has deleted the folder, an isolated shell does not see the new one.
    if (sandbox_ != nullptr && !sandbox_->mounts()->shows(file)) return std::nullopt;
    return file;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

std::optional<std::string> LocalControlChannel::state_file() {
  try {
    return state_file_ = files_.folder(state_folder_) / ".state";
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

std::optional<std::string> LocalControlChannel::take_state_file(std::size_t max_bytes) {
  if (state_file_.empty() || base::is_foreign(std::filesystem::path(state_file_).parent_path()))
    return std::nullopt;
  std::optional<std::string> text;
  if (const auto length = base::File::length_of(state_file_); length && *length <= max_bytes) {
    try {
      const base::File file(state_file_, base::File::Access::read, *length);
      text.emplace(*length, '\0');
      text->resize(file.read(0, text->data(), text->size()));
    } catch (const std::system_error&) {
      text.reset();
    }
  }
  for (const char* suffix : {"", ".traps"}) base::File::remove(state_file_ + suffix);
  return text;
}

}  // namespace shell_registry
