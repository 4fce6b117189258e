#include "shell_registry/sandbox/linux/quarantine.hpp"

#include <cstdint>
#include <cstdio>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/linux/file_identity.hpp"
#include "base/posix/folder.hpp"
#include "base/posix/system.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_quarantined_files = 1'000;
constexpr std::uint64_t max_saved_file_bytes = 1 << 20;
constexpr int max_aside_number = 1'000;

/// Opens a folder and gives its owner full rights to it, since a command may have made it read-only.
base::Descriptor open_for_change(const fs::path& folder) {
  base::Descriptor opened = base::open_without_links(AT_FDCWD, folder.c_str());
  struct stat status{};
  if (::fstat(opened.get(), &status) != 0 || !S_ISDIR(status.st_mode)) return {};
  if ((status.st_mode & S_IRWXU) != S_IRWXU)
    ::chmod(base::path_through(opened.get()).value_or("").c_str(), status.st_mode | S_IRWXU);
  return opened;
}

base::Descriptor make_folders(const fs::path& folder) {
  if (base::Descriptor opened = open_for_change(folder); opened || !folder.has_relative_path()) return opened;
  ::mkdirat(make_folders(folder.parent_path()).get(), folder.filename().c_str(), S_IRWXU | S_IRWXG | S_IRWXO);
  return open_for_change(folder);
}

}  // namespace

std::optional<Paths> files_at(const fs::path& place) {
  struct stat status{};
  if (::lstat(place.c_str(), &status) != 0) return Paths();
  if (!S_ISDIR(status.st_mode)) return Paths{place};
  Paths files;
  Paths folders{place};
  for (std::size_t index = 0; index < folders.size(); ++index) {
    const auto entries = base::list_folder(folders[index], max_quarantined_files + 1);
    if (!entries) return std::nullopt;
    for (const auto& [name, kind] : *entries)
      (kind == base::FolderEntry::Kind::folder ? folders : files).push_back(folders[index] / name);
    if (files.size() + folders.size() > max_quarantined_files) return std::nullopt;
  }
  return files;
}

note::MovedAside move_aside(const fs::path& place) {
  const base::Descriptor folder = open_for_change(place.parent_path());
  const std::string name = place.filename();
  for (int number = 1; number <= max_aside_number; ++number) {
    std::string aside = name + ".moved-aside" + (number == 1 ? "" : '-' + std::to_string(number));
    // Not RENAME_NOREPLACE, which NFS and WSL's Windows drives lack.
    if (base::identify_file(folder.get(), aside.c_str())) continue;
    if (::renameat(folder.get(), name.c_str(), folder.get(), aside.c_str()) != 0) break;
    return {place, std::move(aside)};
  }
  return {place, ""};
}

std::optional<SavedFile> save_file(const fs::path& file) {
  auto content = base::File::contents_of(file, max_saved_file_bytes);
  struct stat status{};
  if (!content || ::lstat(file.c_str(), &status) != 0) return std::nullopt;
  return SavedFile{std::move(*content), status.st_mode};
}

bool put_back(const fs::path& file, const SavedFile& saved) {
  const base::Descriptor folder = make_folders(file.parent_path());
  const base::Descriptor made(
      ::openat(folder.get(), file.filename().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR));
  return made &&
         std::cmp_equal(::write(made.get(), saved.content.data(), saved.content.size()),
                        saved.content.size()) &&
         ::fchmod(made.get(), saved.mode) == 0;
}

}  // namespace shell_registry
