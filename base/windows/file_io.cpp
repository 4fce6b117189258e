#include "base/windows/file_io.hpp"

#include <algorithm>

namespace base {
namespace {

constexpr std::size_t max_transfer_bytes = 1 << 30;

OVERLAPPED position_at(std::uint64_t offset) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return position;
}

}  // namespace

std::optional<std::size_t> read_at(HANDLE file, std::uint64_t offset, std::span<char> into) noexcept {
  OVERLAPPED position = position_at(offset);
  DWORD size = 0;
  if (::ReadFile(file, into.data(), std::min(into.size(), max_transfer_bytes), &size, &position)) return size;
  return ::GetLastError() == ERROR_HANDLE_EOF ? std::optional<std::size_t>(0) : std::nullopt;
}

bool write_at(HANDLE file, std::uint64_t offset, std::string_view bytes) noexcept {
  while (!bytes.empty()) {
    OVERLAPPED position = position_at(offset);
    DWORD size = 0;
    if (!::WriteFile(file, bytes.data(), std::min(bytes.size(), max_transfer_bytes), &size, &position))
      return false;
    bytes.remove_prefix(size);
    offset += size;
  }
  return true;
}

bool set_length(HANDLE file, std::uint64_t length) noexcept {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(length);
  return ::SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end) != FALSE;
}

std::optional<std::uint64_t> regular_length(HANDLE file) noexcept {
  BY_HANDLE_FILE_INFORMATION facts{};
  if (::GetFileType(file) != FILE_TYPE_DISK || !::GetFileInformationByHandle(file, &facts) ||
      (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
    return std::nullopt;
  // OneDrive's files and compressed ones are reparse points too. Only a name surrogate leads elsewhere.
  FILE_ATTRIBUTE_TAG_INFO tag{};
  if ((facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
      (!::GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) ||
       IsReparseTagNameSurrogate(tag.ReparseTag)))
    return std::nullopt;
  return std::uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow;
}

}  // namespace base
