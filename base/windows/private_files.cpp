#include "base/private_files.hpp"

#include <array>

#include "base/windows/file_io.hpp"
#include "base/windows/handle.hpp"
#include "base/windows/own_only.hpp"

namespace base {
namespace {

/// A junction or a link to a folder is none, though it has a folder's attribute.
bool is_real_folder(DWORD attributes) {
  return (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) == FILE_ATTRIBUTE_DIRECTORY;
}

/// Not `remove_all`, which stops at a read-only file, and in libc++ follows junctions.
void remove_tree(const std::filesystem::path& path) {
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return;
  if (is_real_folder(attributes)) {
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(path, ignored), end; entry != end;
         entry.increment(ignored))
      remove_tree(entry->path());
  }
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) ::SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
  if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
    ::RemoveDirectoryW(path.c_str());
  else
    ::DeleteFileW(path.c_str());
}

}  // namespace

std::filesystem::path temporary_folder() {
  std::array<wchar_t, MAX_PATH + 2> folder{};
  ::GetTempPathW(folder.size(), folder.data());
  // The result ends with a backslash.
  return std::filesystem::path(folder.data()).parent_path();
}

bool is_foreign(const std::filesystem::path& path) {
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && !(is_real_folder(attributes) && is_own_only(path));
}

void ensure_private_folder(const std::filesystem::path& path) {
  const std::string doing = "making " + path.string();
  std::filesystem::create_directories(path.parent_path());
  if (::CreateDirectoryW(path.c_str(), own_only())) return;
  checked(::GetLastError() == ERROR_ALREADY_EXISTS, doing);
  if (is_foreign(path))
    throw system_failure(path.string() + " is not a private folder of this user", ERROR_ACCESS_DENIED);
}

void write_private_file(const std::filesystem::path& path, std::string_view text) {
  const std::string doing = "writing " + path.string();
  const Handle file(::CreateFileW(path.c_str(), GENERIC_WRITE | FILE_READ_ATTRIBUTES, share_all, own_only(),
                                  OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT, nullptr),
                    doing);
  if (!regular_length(file.get())) throw system_failure(doing, ERROR_FILE_INVALID);
  checked(write_at(file.get(), 0, text) && set_length(file.get(), text.size()), doing);
}

void remove_own(const std::filesystem::path& path) noexcept {
  try {
    if (is_own(path)) remove_tree(path);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): what can't be shown to be ours stays.
  }
}

}  // namespace base
