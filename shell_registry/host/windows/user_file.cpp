#include "shell_registry/host/windows/user_file.hpp"

#include <algorithm>
#include <system_error>

#include "base/private_files.hpp"
#include "base/windows/file_io.hpp"
#include "base/windows/own_only.hpp"
#include "shell_registry/host/windows/md5.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t piece_bytes = std::size_t{256} << 10;

DWORD error_of(BOOL succeeded) {
  return succeeded != FALSE ? ERROR_SUCCESS : ::GetLastError();
}

/// While this is set, the system removes the file when we close it, even if we are killed.
void set_doomed(const UserFile& file, bool is_doomed) {
  FILE_DISPOSITION_INFO disposition{is_doomed};
  base::checked(
      ::SetFileInformationByHandle(file.get(), FileDispositionInfo, &disposition, sizeof disposition),
      "marking a temporary file");
}

/// Without `security`, it has the rights that its folder gives to new files.
UserFile create_doomed(const fs::path& path, SECURITY_ATTRIBUTES* security) {
  UserFile file(
      base::Handle(::CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE | DELETE, base::share_all,
                                 security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr),
                   "making a file"));
  set_doomed(file, true);
  return file;
}

}  // namespace

void UserFile::require_regular(const fs::path& path) {
  // The absolute form of NUL or COM1 starts like this too. To look at a pipe would connect to it.
  if (fs::absolute(path).native().starts_with(LR"(\\.\)")) throw FileRefusal{"special"};
  std::error_code ignored;
  if (!path.has_filename() || fs::is_directory(path, ignored)) throw FileRefusal{"folder"};
}

UserFile::UserFile(const fs::path& path, DWORD access)
    : handle_(::CreateFileW(path.c_str(), access, base::share_all, nullptr, OPEN_EXISTING, 0, nullptr),
              "opening a file") {
  if (::GetFileType(get()) != FILE_TYPE_DISK) throw FileRefusal{"special"};
}

std::uint64_t UserFile::size() const {
  LARGE_INTEGER size{};
  base::checked(::GetFileSizeEx(get(), &size), "reading a file");
  return size.QuadPart;
}

bool UserFile::has_other_links() const {
  BY_HANDLE_FILE_INFORMATION facts{};
  return ::GetFileInformationByHandle(get(), &facts) != FALSE && facts.nNumberOfLinks > 1;
}

void UserFile::read(std::uint64_t offset, std::uint64_t length,
                    const std::function<void(std::string_view)>& take) const {
  std::string piece(std::min<std::uint64_t>(piece_bytes, length), '\0');
  while (length > 0) {
    const auto count =
        base::read_at(get(), offset, std::span(piece).first(std::min<std::uint64_t>(piece.size(), length)));
    if (!count) throw base::system_failure("reading a file");
    if (*count == 0) return;
    take({piece.data(), *count});
    offset += *count;
    length -= *count;
  }
}

std::string UserFile::checksum(std::uint64_t length) const {
  Md5 sum;
  read(0, length, [&](std::string_view bytes) { sum.add(bytes); });
  return sum.finish();
}

void UserFile::append(std::string_view bytes) const {
  base::checked(base::write_at(get(), size(), bytes), "writing a file");
}

void UserFile::overwrite_with(const UserFile& other) const {
  std::uint64_t written = 0;
  other.read(0, whole, [&](std::string_view bytes) {
    base::checked(base::write_at(get(), std::exchange(written, written + bytes.size()), bytes),
                  "writing a file");
  });
  base::checked(base::set_length(get(), written), "writing a file");
}

Replacement::Replacement(const fs::path& target, const std::string& name) : target_(fs::absolute(target)) {
  const bool exists = fs::exists(target_);
  if (exists) {
    target_ = fs::canonical(target_);
    const UserFile writable(target_, GENERIC_WRITE);
  } else {
    fs::create_directories(target_.parent_path());
  }
  temporary_ = target_.parent_path() / name;
  try {
    // The target may be more private than its folder.
    content_ = create_doomed(temporary_, exists ? base::own_only() : nullptr);
  } catch (const std::system_error&) {
    if (!exists) throw;
    temporary_ = base::temporary_folder() / name;
    content_ = create_doomed(temporary_, base::own_only());
  }
}

void Replacement::commit() {
  const bool exists = fs::exists(target_);
  if (exists && (temporary_.parent_path() != target_.parent_path() || UserFile(target_).has_other_links()))
    return overwrite_in_place();
  set_doomed(*content_, false);
  content_.reset();
  const DWORD error =
      exists ? replace_file() : error_of(::MoveFileExW(temporary_.c_str(), target_.c_str(), 0));
  if (error == ERROR_SUCCESS) return;
  content_.emplace(temporary_, GENERIC_READ | DELETE);
  set_doomed(*content_, true);
  // Most programs that have a file open keep it from being renamed, but many let it be written.
  if (exists && fs::exists(target_)) return overwrite_in_place();
  throw base::system_failure("renaming a file", error);
}

/// The new file gets the old one's rights, attributes and alternate streams.
DWORD Replacement::replace_file() const {
  // Without a backup, the call can fail after it has removed the target.
  const DWORD error = error_of(
      ::ReplaceFileW(target_.c_str(), temporary_.c_str(), backup_path().c_str(), 0, nullptr, nullptr));
  if (error == ERROR_SUCCESS) ::DeleteFileW(backup_path().c_str());
  if (error == ERROR_UNABLE_TO_MOVE_REPLACEMENT_2 &&
      ::MoveFileExW(backup_path().c_str(), target_.c_str(), 0) == FALSE)
    throw FileRefusal{"not_restored", backup_path().string()};
  return error;
}

void Replacement::overwrite_in_place() {
  const UserFile target(target_, GENERIC_READ | GENERIC_WRITE);
  const UserFile backup = create_doomed(backup_path(), base::own_only());
  backup.overwrite_with(target);
  // If we are killed from here on, the old content is still there.
  set_doomed(backup, false);
  try {
    target.overwrite_with(*content_);
  } catch (const std::system_error&) {
    content_.reset();
    try {
      target.overwrite_with(backup);
    } catch (const std::system_error&) {
      throw FileRefusal{"not_restored", backup_path().string()};
    }
    set_doomed(backup, true);
    throw;
  }
  set_doomed(backup, true);
}

}  // namespace shell_registry
