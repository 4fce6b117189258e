#include "server/setup/replace_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/posix/descriptor.hpp"

namespace server::setup {

void replace_file(const std::filesystem::path& target, const std::string& text) {
  const std::string doing = "writing it";
  struct stat old{};
  const bool existed = ::stat(target.c_str(), &old) == 0;
  // A rename would replace a file that its owner has made read-only.
  if (existed) base::checked(::access(target.c_str(), W_OK), doing);
  create_directories(target.parent_path());

  const auto draft = base::File::create(target.parent_path(), ".shell-registry-", "");
  try {
    base::File(draft, base::File::Access::write, 0).write(0, text);
    const base::Descriptor written(::open(draft.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC), doing);
    if (existed) {
      base::checked(::fchown(written.get(), old.st_uid, old.st_gid), "keeping its owner");
      base::checked(::fchmod(written.get(), old.st_mode & 07777), "keeping its mode");
    }
    base::checked(::fsync(written.get()), doing);
    std::filesystem::rename(draft, target);
  } catch (const std::runtime_error&) {
    base::File::remove(draft);
    throw;
  }
}

}  // namespace server::setup
