#include "shell_registry/host/posix/named_pipe.hpp"

#include <algorithm>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t pipe_read_bytes = std::size_t{64} << 10;

}  // namespace

bool NamedPipe::is_ours(const std::string& path) const {
  struct stat named{};
  struct stat held{};
  return fifo_ && ::lstat(path.c_str(), &named) == 0 && ::fstat(fifo_->get(), &held) == 0 &&
         S_ISFIFO(named.st_mode) && named.st_ino == held.st_ino;
}

std::optional<std::string> NamedPipe::open() {
  try {
    std::string path = files_.folder(folder_) / ".pipe";
    if (is_ours(path)) return path;
    watch_.reset();
    ::unlink(path.c_str());
    base::checked(::mkfifo(path.c_str(), S_IRUSR | S_IWUSR), "making a pipe");
    // It is opened for writing too, so that it does not read as ended between commands.
    fifo_.emplace(loop_, base::Descriptor(::open(path.c_str(), O_RDWR | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC),
                                          "opening a pipe"));
    // A confined job may have put something else there meanwhile. And if a cleaner of /tmp has deleted the
    // folder, an isolated shell does not see the new one.
    if (!is_ours(path) || !confinement_.shows(path)) throw std::system_error(EEXIST, std::generic_category());
#ifdef F_SETPIPE_SZ
    ::fcntl(fifo_->get(), F_SETPIPE_SZ, capacity);
#endif
    buffer_.resize(pipe_read_bytes);
    if (os::fifo_wakes_after_write()) watch_.emplace(loop_, fifo_->get());
    await_output();
    on_change_(fifo_->get());
    return path;
  } catch (const std::system_error&) {
    on_change_(-1);
    watch_.reset();
    fifo_.reset();
    return std::nullopt;
  }
}

void NamedPipe::await_output() {
  const auto on_readable = [this] {
    woke_ = true;
    await_output();
    loop_.wake();
  };
  watch_ ? watch_->when_readable(on_readable) : fifo_->when_readable(on_readable);
}

std::string_view NamedPipe::read() {
  const ssize_t size = fifo_ ? ::read(fifo_->get(), buffer_.data(), buffer_.size()) : 0;
  return {buffer_.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace shell_registry
