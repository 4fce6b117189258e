#include "base/posix/file_identity.hpp"

#include <cerrno>

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

namespace base {
namespace {

Descriptor open_path(int folder, const char* path, std::uint64_t flags, std::uint64_t resolve) {
  // The kernel gives up on a ".." if anything at all is renamed meanwhile.
  constexpr int max_attempts = 16;
  const open_how how{.flags = flags | O_PATH | O_CLOEXEC, .resolve = resolve};
  for (int attempt = 1;; ++attempt) {
    const long opened = ::syscall(SYS_openat2, folder, path, &how, sizeof how);
    if (opened >= 0 || errno != EAGAIN || attempt == max_attempts)
      return Descriptor(static_cast<int>(opened));
  }
}

}  // namespace

std::optional<FileIdentity> identify_file(int folder, const char* path) {
  struct statx file{};
  constexpr unsigned wanted = STATX_INO | STATX_BTIME | STATX_MNT_ID;
  if (::statx(folder, path, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT, wanted, &file) != 0)
    return std::nullopt;
  return FileIdentity{
      .device = makedev(file.stx_dev_major, file.stx_dev_minor),
      .inode = file.stx_ino,
      .created = static_cast<std::uint64_t>(file.stx_btime.tv_sec) * 1'000'000'000 + file.stx_btime.tv_nsec,
      .mount = file.stx_mnt_id,
      .is_mount_root = (file.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0};
}

Descriptor open_without_links(int folder, const char* path) {
  return open_path(folder, path, O_NOFOLLOW, RESOLVE_NO_SYMLINKS);
}

Descriptor open_in_root(int root, const char* path) {
  return open_path(root, path, 0, RESOLVE_IN_ROOT);
}

}  // namespace base
