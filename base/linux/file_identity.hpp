#pragma once

// Finding out which file a path leads to, where others may be changing the path. These need Linux 5.8, and
// are safe between fork and exec.

#include <chrono>
#include <cstdint>
#include <optional>

#include "base/posix/descriptor.hpp"

namespace base {

struct FileIdentity {
  bool operator==(const FileIdentity&) const = default;
  /// Unlike `==`, this holds for one file that is reached through different mounts.
  [[nodiscard]] bool is_same_file(const FileIdentity& other) const {
    return device == other.device && inode == other.inode;
  }

  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  /// In nanoseconds, if the file system records it. A new file may get the inode of one that was deleted.
  std::uint64_t created = 0;
  std::uint64_t mount = 0;
  bool is_mount_root = false;
};

/// Does not follow a link at the end. An empty path means `folder` itself, which may then be any file.
std::optional<FileIdentity> identify_file(int folder, const char* path);

/// Since 1970. Both are 0 for a file that is not there.
struct FileTimes {
  /// The same as `changed`, if the file system does not record it.
  std::chrono::nanoseconds made{};
  std::chrono::nanoseconds changed{};
};

/// Does not follow a link at the end.
FileTimes times_of_file(const char* path);

// These give a descriptor that only stands for the file, or an empty one with `errno` set.

/// Fails if the path leads through a link. A link at its end is itself opened.
Descriptor open_without_links(int folder, const char* path);
/// Resolves the path as a process would whose root directory is `root`.
Descriptor open_in_root(int root, const char* path);

}  // namespace base
