#include "base/file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <tuple>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"

namespace base {
namespace {

[[noreturn]] void throw_file_error(int code = errno) {
  throw std::system_error(code, std::generic_category());
}

int flags_for(File::Access access) {
  if (access == File::Access::create) return O_WRONLY | O_CREAT | O_EXCL;
  return access == File::Access::read ? O_RDONLY : O_WRONLY;
}

}  // namespace

std::string File::create(const std::filesystem::path& folder, const std::string& prefix,
                         std::string_view suffix) {
  std::string path = (folder / prefix).string().append("XXXXXX").append(suffix);
  if (!Descriptor(::mkostemps(path.data(), static_cast<int>(suffix.size()), O_CLOEXEC))) throw_file_error();
  return path;
}

std::optional<std::uint64_t> File::length_of(const std::string& path) noexcept {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

bool File::shorten(const std::string& path, std::uint64_t length) noexcept {
  return ::truncate(path.c_str(), static_cast<off_t>(length)) == 0;
}

void File::remove(const std::string& path) noexcept {
  ::unlink(path.c_str());
}

File::Opened::~Opened() {
  if (number >= 0) ::close(static_cast<int>(number));
}

File::File(const std::string& path, Access access, std::uint64_t expected_length)
    : opened_(::open(path.c_str(), flags_for(access) | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600)) {
  if (opened_.number < 0) throw_file_error();
  if (length() != expected_length) throw_file_error(ESTALE);
}

std::uint64_t File::length() const {
  struct stat status{};
  if (::fstat(static_cast<int>(opened_.number), &status) != 0) throw_file_error();
  return status.st_size;
}

std::size_t File::read(std::uint64_t offset, char* into, std::size_t length) const noexcept {
  return std::max<ssize_t>(
      ::pread(static_cast<int>(opened_.number), into, length, static_cast<off_t>(offset)), 0);
}

void File::write(std::uint64_t offset, std::string_view bytes) const {
  // Going past RLIMIT_FSIZE would raise SIGXFSZ, and a library can't choose how that is handled.
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + bytes.size() > limit.rlim_cur)
    throw_file_error(EFBIG);
  while (!bytes.empty()) {
    const ssize_t written =
        ::pwrite(static_cast<int>(opened_.number), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0) throw_file_error();
    bytes.remove_prefix(written);
    offset += written;
  }
}

void File::truncate(std::uint64_t length) const noexcept {
  std::ignore = ::ftruncate(static_cast<int>(opened_.number), static_cast<off_t>(length));
}

}  // namespace base
