#include "base/private_files.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "base/posix/descriptor.hpp"

namespace base {
namespace {

bool is_private_folder(const struct stat& file) {
  return S_ISDIR(file.st_mode) && file.st_uid == ::geteuid() && (file.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

}  // namespace

std::filesystem::path temporary_folder() {
  return std::filesystem::absolute(variable_or("TMPDIR", "/tmp"));
}

bool is_foreign(const std::filesystem::path& path) {
  struct stat file{};
  return ::lstat(path.c_str(), &file) == 0 && !is_private_folder(file);
}

void ensure_private_folder(const std::filesystem::path& path) {
  struct stat folder{};
  if (::lstat(path.c_str(), &folder) != 0) {
    std::filesystem::create_directories(path.parent_path());
    if (::mkdir(path.c_str(), S_IRWXU) == 0) return;
    checked(errno == EEXIST ? ::lstat(path.c_str(), &folder) : -1, "making " + path.string());
  }
  if (!is_private_folder(folder)) {
    throw std::system_error(EPERM, std::generic_category(),
                            path.string() + " is not a private folder of this user");
  }
}

void write_private_file(const std::filesystem::path& path, std::string_view text) {
  // No O_TRUNC: ext4 flushes a file that was emptied and rewritten, which costs more than a whole command.
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600));
  const std::string doing = "writing " + path.string();
  checked(file.get(), doing);
  for (std::string_view rest = text; !rest.empty();) {
    rest.remove_prefix(checked(::write(file.get(), rest.data(), rest.size()), doing));
  }
  checked(::ftruncate(file.get(), static_cast<off_t>(text.size())), doing);
}

void remove_own(const std::filesystem::path& path) noexcept {
  namespace fs = std::filesystem;
  struct stat file{};
  if (::lstat(path.c_str(), &file) != 0 || file.st_uid != ::geteuid()) return;
  std::error_code failed;
  fs::remove_all(path, failed);
  if (!failed) return;

  // Programs leave read-only folders in a sandbox's TMPDIR.
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(path, ignored), end; entry != end; entry.increment(ignored)) {
    if (fs::is_directory(entry->symlink_status(ignored)))
      fs::permissions(*entry, fs::perms::owner_all, ignored);
  }
  fs::remove_all(path, ignored);
}

}  // namespace base
