#include "base/posix/folder.hpp"

#include <memory>
#include <string_view>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/strings.hpp"

namespace base {

std::optional<std::vector<FolderEntry>> list_folder(const std::filesystem::path& folder, std::size_t most) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), ::closedir);
  if (!stream) return std::nullopt;
  std::vector<FolderEntry> entries;
  while (const dirent* entry = entries.size() < most ? ::readdir(stream.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    // Not every file system gives the type.
    struct stat file{.st_mode = static_cast<mode_t>(DTTOIF(entry->d_type))};
    if (entry->d_type == DT_UNKNOWN)
      ::fstatat(::dirfd(stream.get()), entry->d_name, &file, AT_SYMLINK_NOFOLLOW);
    auto kind = FolderEntry::Kind::other;
    if (S_ISDIR(file.st_mode)) kind = FolderEntry::Kind::folder;
    if (S_ISLNK(file.st_mode)) kind = FolderEntry::Kind::link;
    entries.push_back({std::string(name), kind});
  }
  return entries;
}

std::optional<std::vector<int>> numbered_entries(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), ::closedir);
  if (!stream) return std::nullopt;
  std::vector<int> numbers;
  while (const dirent* entry = ::readdir(stream.get())) {
    if (const auto number = parse_number<int>(entry->d_name)) numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace base
