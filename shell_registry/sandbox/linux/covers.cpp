#include "shell_registry/sandbox/linux/covers.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <string>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/posix/child.hpp"
#include "base/posix/descriptor.hpp"

namespace shell_registry {
namespace {

// In the shell's own /dev, which is in memory and goes with it.
constexpr const char* covers_folder = "/dev/.covers";
constexpr const char* locked_folder = "/dev/.covers/folder";
constexpr const char* locked_file = "/dev/.covers/file";

// musl has neither wrappers nor names for the calls that mount by descriptor.
constexpr unsigned open_tree_clone = 0x1;
constexpr unsigned at_recursive = 0x8000;
constexpr unsigned move_mount_empty_paths = 0x4 | 0x40;
/// The kernel's `mount_attr`, with MOUNT_ATTR_RDONLY to be set.
constexpr std::array<std::uint64_t, 4> read_only_attributes{0x1};

// These functions run in a forked child, in the shell's namespaces.

bool make_locked_entries() {
  ::umask(0);
  if (::mkdir(covers_folder, S_IRWXU) != 0) return errno == EEXIST;
  return ::mkdir(locked_folder, 0) == 0 && ::mknod(locked_file, S_IFREG, 0) == 0;
}

/// A mount that is not attached yet, of `path` and all below it. An empty path means `folder` itself.
base::Descriptor clone_tree(int folder, const char* path, bool read_only) {
  constexpr unsigned whole = AT_EMPTY_PATH | at_recursive;
  base::Descriptor tree(static_cast<int>(
      ::syscall(SYS_open_tree, folder, path, open_tree_clone | O_CLOEXEC | AT_SYMLINK_NOFOLLOW | whole)));
  if (tree && read_only &&
      ::syscall(SYS_mount_setattr, tree.get(), "", whole, read_only_attributes.data(),
                sizeof read_only_attributes) != 0)
    return {};
  return tree;
}

bool attach_tree(const base::Descriptor& tree, int folder, const char* path) {
  return tree && ::syscall(SYS_move_mount, tree.get(), "", folder, path, move_mount_empty_paths) == 0;
}

/// A folder can't be renamed or removed while something is mounted on it, even by another path. Mounting on
/// it in place would also make `git mv` fail across it, so a copy of it at `spare` gets the mount.
bool pin_folder(int folder, const char* spare) {
  return ::mkdir(spare, S_IRWXU) == 0 && attach_tree(clone_tree(folder, "", true), AT_FDCWD, spare) &&
         attach_tree(clone_tree(AT_FDCWD, locked_folder, true), AT_FDCWD, spare);
}

bool mount_cover(const Cover& cover, const char* spare) {
  const base::Descriptor place = base::open_without_links(AT_FDCWD, cover.place.c_str());
  if (!place) return errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == ELOOP;
  struct stat file{};
  if (::fstat(place.get(), &file) != 0) return false;
  const bool is_folder = S_ISDIR(file.st_mode);
  switch (cover.kind) {
    case Cover::Kind::pinned:
      return !is_folder || pin_folder(place.get(), spare);
    case Cover::Kind::read_only:
      return attach_tree(clone_tree(place.get(), "", true), place.get(), "");
    case Cover::Kind::unreadable:
      break;
  }
  return attach_tree(clone_tree(AT_FDCWD, is_folder ? locked_folder : locked_file, true), place.get(), "");
}

}  // namespace

Covers::Covers(const SharedNamespaces& shared, const MountNamespace& mounts, const std::set<Cover>& covers)
    : shared_(shared), mounts_(mounts) {
  for (const Cover& cover : covers) entries_.push_back({cover});
  std::vector<Entry*> all;
  all.reserve(entries_.size());
  for (Entry& entry : entries_) all.push_back(&entry);
  mount(all);
}

void Covers::renew() {
  std::vector<Entry*> exposed;
  for (Entry& entry : entries_) {
    const auto now = look_at(entry.cover);
    // A pin does not show at its place, but it is gone only if the folder is another.
    const bool pinned = entry.cover.kind == Cover::Kind::pinned;
    if (now && (now != entry.seen || (!pinned && !now->is_mount_root))) exposed.push_back(&entry);
  }
  if (!exposed.empty()) mount(exposed);
}

std::optional<base::FileIdentity> Covers::look_at(const Cover& cover) const {
  const base::Descriptor place = base::open_without_links(mounts_.root.get(), cover.place.c_str() + 1);
  return place ? base::identify_file(place.get(), "") : std::nullopt;
}

void Covers::mount(const std::vector<Entry*>& entries) {
  std::vector<std::string> spares;
  spares.reserve(entries.size());
  for (const Entry* entry : entries) {
    const bool pinned = entry->cover.kind == Cover::Kind::pinned;
    spares.push_back(pinned ? covers_folder + ("/" + std::to_string(++pins_made_)) : "");
  }
  base::run_in_child("protecting files in the sandbox", [&] {
    if (!shared_.join(mounts_, false) || !make_locked_entries()) return false;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if (!mount_cover(entries[index]->cover, spares[index].c_str())) return false;
    }
    return true;
  });
  // All of them, since one cover changes what is seen at the places below it.
  for (Entry& entry : entries_) entry.seen = look_at(entry.cover);
}

}  // namespace shell_registry
