#include "shell_registry/output/disk.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace shell_registry {
namespace {

[[noreturn]] void throw_file_error(int code = errno) {
  throw std::system_error(code, std::generic_category());
}

/// Going past RLIMIT_FSIZE would raise SIGXFSZ, and a library can't choose how that is handled.
void check_size_limit(std::uint64_t length) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && length > limit.rlim_cur) throw_file_error(EFBIG);
}

}  // namespace

std::uint64_t Disk::make_room(int command_id, std::uint64_t bytes) const {
  while (used + bytes > limit) {
    if (!drop_before(command_id)) return used + bytes - limit;
  }
  return 0;
}

OpenFile::OpenFile(int descriptor) : descriptor_(descriptor) {
  if (descriptor < 0) throw_file_error();
}

OpenFile::~OpenFile() {
  close(descriptor_);
}

std::uint64_t OpenFile::length() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw_file_error();
  return static_cast<std::uint64_t>(status.st_size);
}

std::size_t OpenFile::read(std::uint64_t offset, char* into, std::size_t length) const {
  return static_cast<std::size_t>(
      std::max<ssize_t>(pread(descriptor_, into, length, static_cast<off_t>(offset)), 0));
}

void OpenFile::write(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0) throw_file_error();
    bytes.remove_prefix(written);
    offset += written;
  }
}

void SpoolFile::write(std::uint64_t offset, std::string_view bytes) {
  check_size_limit(offset + bytes.size());
  if (path_.empty()) {
    constexpr std::string_view extension = ".txt";
    std::string path = disk_->folder() / ("output-" + std::to_string(command_id_) + "-XXXXXX");
    path += extension;
    const OpenFile created(mkostemps(path.data(), extension.size(), O_CLOEXEC));
    path_ = std::move(path);
  }
  const auto file = open(O_WRONLY);
  try {
    file->write(offset, bytes);
  } catch (const std::system_error&) {
    account(file->length());
    throw;
  }
  account(std::max(length_, offset + bytes.size()));
}

std::unique_ptr<OpenFile> SpoolFile::open(int flags) const {
  // A command may have put anything in the file's place, and opening a FIFO would block.
  auto file = std::make_unique<OpenFile>(::open(path_.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (file->length() != length_) throw_file_error(ESTALE);
  return file;
}

void SpoolFile::shorten(std::uint64_t length) {
  if (length >= length_) return;
  std::error_code failed;
  if (!disturbed()) std::filesystem::resize_file(path_, length, failed);
  if (!failed) account(length);
}

void SpoolFile::remove() {
  if (!path_.empty()) unlink(path_.c_str());
  path_.clear();
  account(0);
}

bool SpoolFile::disturbed() const {
  struct stat status{};
  return !path_.empty() && (lstat(path_.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
                            static_cast<std::uint64_t>(status.st_size) != length_);
}

std::uint64_t SpoolFile::growth(std::uint64_t length) const {
  return Disk::cost(std::max(length, length_)) - Disk::cost(length_);
}

void SpoolFile::account(std::uint64_t length) {
  disk_->used += Disk::cost(length) - Disk::cost(length_);
  length_ = length;
}

}  // namespace shell_registry
