#include "shell_registry/sandbox/linux/covers.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <string>
#include <vector>

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/posix/child.hpp"
#include "base/posix/descriptor.hpp"

namespace shell_registry {
namespace {

// What the covers show is kept in the shell's own /dev, which is in memory and goes when the shell does.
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
  // Mount the folder on itself, so that a command can't rename it.
  return ::mount(covers_folder, covers_folder, nullptr, MS_BIND, nullptr) == 0 &&
         ::mkdir(locked_folder, 0) == 0 && ::mknod(locked_file, S_IFREG, 0) == 0;
}

/// A read-only mount of `path` that is not attached yet. An empty path means `folder` itself. `flags` says
/// whether it has the mounts below it too.
base::Descriptor clone_tree(int folder, const char* path, unsigned flags = at_recursive) {
  base::Descriptor tree(
      static_cast<int>(::syscall(SYS_open_tree, folder, path,
                                 open_tree_clone | O_CLOEXEC | AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH | flags)));
  if (tree && ::syscall(SYS_mount_setattr, tree.get(), "", AT_EMPTY_PATH | at_recursive,
                        read_only_attributes.data(), sizeof read_only_attributes) != 0)
    return {};
  return tree;
}

bool attach_tree(const base::Descriptor& tree, int folder, const char* path) {
  return tree && ::syscall(SYS_move_mount, tree.get(), "", folder, path, move_mount_empty_paths) == 0;
}

/// A folder can't be renamed or removed while something is mounted on it, even by another path. Mounting on
/// it in place would also make `git mv` fail across it, so a copy of it at `spare` gets the mount.
bool pin_folder(int folder, const char* spare) {
  // Try without the mounts below the folder, since a copy of a cover there would keep its file busy for good.
  // Linux refuses that if some of those mounts came from outside the sandbox.
  base::Descriptor copy = clone_tree(folder, "", 0);
  if (!copy) copy = clone_tree(folder, "");
  return ::mkdir(spare, S_IRWXU) == 0 && attach_tree(copy, AT_FDCWD, spare) &&
         attach_tree(clone_tree(AT_FDCWD, locked_folder), AT_FDCWD, spare);
}

bool mount_at(const base::Descriptor& place, const Cover& cover, const char* spare) {
  struct stat file{};
  if (::fstat(place.get(), &file) != 0) return false;
  const bool is_folder = S_ISDIR(file.st_mode);
  switch (cover.kind) {
    case Cover::Kind::pinned:
      return !is_folder || pin_folder(place.get(), spare);
    case Cover::Kind::read_only:
      return attach_tree(clone_tree(place.get(), ""), place.get(), "");
    case Cover::Kind::unreadable:
      break;
  }
  // A stand-in is of no use if it has been deleted, or if its place has become another kind of file.
  return (!cover.stand_in.empty() &&
          attach_tree(clone_tree(AT_FDCWD, cover.stand_in.c_str()), place.get(), "")) ||
         attach_tree(clone_tree(AT_FDCWD, is_folder ? locked_folder : locked_file), place.get(), "");
}

bool mount_cover(const Cover& cover, const char* spare) {
  const base::Descriptor place = base::open_without_links(AT_FDCWD, cover.place.c_str());
  if (!place) return errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == ELOOP;
  // A command in another shell may be deleting it just now.
  struct stat file{};
  return mount_at(place, cover, spare) || (::fstat(place.get(), &file) == 0 && file.st_nlink == 0);
}

/// Removes all mounts on `name` in `folder`. The folder is opened without following links, so that a command
/// can't steer this to another mount.
void unmount_all(const char* folder, const char* name) {
  if (::fchdir(base::open_without_links(AT_FDCWD, folder).get()) != 0) return;
  while (::umount2(name, MNT_DETACH | UMOUNT_NOFOLLOW) == 0) {
  }
}

}  // namespace

void Covers::want(const std::set<Cover>& covers) {
  std::vector<std::array<std::string, 2>> unwanted;
  std::erase_if(covers_, [&](const auto& entry) {
    const auto& [cover, mounted] = entry;
    if (covers.contains(cover)) return false;
    // Unmounting must not reveal a hidden file even for a moment, nor take one of the view's own mounts.
    const bool is_only_ours =
        cover.kind == Cover::Kind::read_only && mounted.is_only_mount &&
        std::ranges::none_of(covers, [&](const Cover& other) {
          return other.kind == Cover::Kind::unreadable && lies_in(other.place, cover.place);
        });
    const std::filesystem::path place = is_only_ours ? cover.place : std::filesystem::path(mounted.spare);
    if (!place.empty()) unwanted.push_back({place.parent_path(), place.filename()});
    return true;
  });
  for (const Cover& cover : covers) covers_.try_emplace(cover);
  if (unwanted.empty()) return;
  base::run_in_child("uncovering files in the sandbox", [&] {
    if (!shared_.join(false) || !mounts_.join()) return false;
    for (const auto& [folder, name] : unwanted) unmount_all(folder.c_str(), name.c_str());
    return true;
  });
}

void Covers::renew() {
  std::vector<const decltype(covers_)::value_type*> exposed;
  for (auto& entry : covers_) {
    auto& [cover, mounted] = entry;
    const auto now = look_at(cover);
    // A pin's mount can't be seen at its place. The pin is lost only if the folder has been replaced.
    const bool pinned = cover.kind == Cover::Kind::pinned;
    if (!now || (now == mounted.seen && (pinned || now->is_mount_root))) continue;
    if (pinned) mounted.spare = covers_folder + ("/" + std::to_string(++pins_made_));
    if (!mounted.seen) mounted.is_only_mount = !now->is_mount_root;
    exposed.push_back(&entry);
  }
  if (exposed.empty()) return;
  base::run_in_child("protecting files in the sandbox", [&] {
    return shared_.join(false) && mounts_.join() && make_locked_entries() &&
           std::ranges::all_of(exposed, [](const auto* entry) {
             return mount_cover(entry->first, entry->second.spare.c_str());
           });
  });
  // Look at every place again, since one cover changes what is seen at the places below it.
  for (auto& [cover, mounted] : covers_) mounted.seen = look_at(cover);
}

std::optional<base::FileIdentity> Covers::look_at(const Cover& cover) const {
  const base::Descriptor place = base::open_without_links(mounts_.root.get(), cover.place.c_str() + 1);
  return place ? base::identify_file(place.get(), "") : std::nullopt;
}

}  // namespace shell_registry
