#include "shell_registry/host/posix/local_control_channel.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "base/private_files.hpp"

namespace shell_registry {
namespace {

constexpr std::array state_suffixes{"", ".traps"};

}  // namespace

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
    : shell_id_(launch.shell_id),
      shell_type_(launch.shell_type),
      state_folder_(launch.writable_folder()),
      files_(files),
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
  try {
    auto file = files_.folder(shell_id_) / shell_type_;
    base::write_private_file(file, text);
    // If a cleaner of /tmp has deleted the folder, an isolated shell does not see the new one.
    if (!confinement_.shows(file)) return std::nullopt;
    return file;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

std::optional<std::string> LocalControlChannel::state_file() {
  try {
    state_file_ = files_.folder(state_folder_) / ".state";
    // The shell would make them with the user's umask.
    for (const char* suffix : state_suffixes) base::write_private_file(state_file_ + suffix, "");
    return state_file_;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

bool LocalControlChannel::owns_state_folder() const {
  return !state_file_.empty() && !base::is_foreign(std::filesystem::path(state_file_).parent_path());
}

std::optional<std::string> LocalControlChannel::take_checkpoint(int number, std::size_t max_bytes) {
  if (!owns_state_folder()) return std::nullopt;
  const std::string file = state_file_ + "." + std::to_string(number);
  auto text = base::File::contents_of(file, max_bytes);
  base::File::remove(file);
  return text;
}

std::optional<std::string> LocalControlChannel::take_state_file(std::size_t max_bytes) {
  if (!owns_state_folder()) return std::nullopt;
  auto text = base::File::contents_of(state_file_, max_bytes);
  for (const char* suffix : state_suffixes) base::File::remove(state_file_ + suffix);
  return text;
}

}  // namespace shell_registry
