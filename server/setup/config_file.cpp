#include "server/setup/config_file.hpp"

#include <stdexcept>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/posix/descriptor.hpp"
#include "base/text_file.hpp"

namespace server::setup {
namespace {

/// Unlike `canonical`, this follows a link to a file that does not exist yet.
std::filesystem::path behind_links(std::filesystem::path file) {
  constexpr int max_links = 40;
  for (int followed = 0; is_symlink(file); ++followed) {
    if (followed == max_links) throw std::runtime_error("its symbolic links form a loop");
    file = file.parent_path() / read_symlink(file);
  }
  return file;
}

void replace_config(const std::filesystem::path& file, const std::string& text) {
  const std::string doing = "writing it";
  const auto target = behind_links(file);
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

}  // namespace

std::string read_config(const std::filesystem::path& file) {
  // Claude Code keeps history in its file, which can reach tens of megabytes.
  return about_file(file,
                    [&] { return exists(file) ? base::read_text_file(file, std::size_t{128} << 20) : ""; });
}

void write_config(const std::filesystem::path& file, const std::string& text) {
  about_file(file, [&] { replace_config(file, text); });
}

Value read_settings(const std::filesystem::path& file, const Keys& keys) {
  return about_file(file, [&] { return format_of(file).get(read_config(file), keys); });
}

const Format& format_of(const std::filesystem::path& file) {
  static const JsonFormat json;
  static const TomlFormat toml;
  return file.extension() == ".toml" ? static_cast<const Format&>(toml) : json;
}

}  // namespace server::setup
