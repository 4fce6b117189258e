#include "base/file.hpp"

#include <bit>

#include "base/random.hpp"
#include "base/windows/file_io.hpp"
#include "base/windows/handle.hpp"
#include "base/windows/own_only.hpp"
#include "base/windows/wide.hpp"

namespace base {
namespace {

[[noreturn]] void throw_file_error() {
  throw std::system_error(static_cast<int>(::GetLastError()), std::system_category());
}

HANDLE open_unfollowed(const std::string& path, DWORD access) {
  return ::CreateFileW(wide(path).c_str(), access | FILE_READ_ATTRIBUTES, share_all, nullptr, OPEN_EXISTING,
                       FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
}

HANDLE open_for(const std::string& path, File::Access access) {
  if (access != File::Access::create)
    return open_unfollowed(path, access == File::Access::read ? GENERIC_READ : GENERIC_WRITE);
  return ::CreateFileW(wide(path).c_str(), GENERIC_WRITE | FILE_READ_ATTRIBUTES, share_all, own_only(),
                       CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
}

}  // namespace

std::string File::create(const std::filesystem::path& folder, const std::string& prefix,
                         std::string_view suffix) {
  std::string path = (folder / (prefix + random_digits(12)).append(suffix)).string();
  const File created(path, Access::create, 0);
  return path;
}

std::optional<std::uint64_t> File::length_of(const std::string& path) noexcept {
  // The length in a folder's entry lags behind while the file is open, so ask the file itself.
  const Handle file(open_unfollowed(path, 0));
  return file ? regular_length(file.get()) : std::nullopt;
}

bool File::shorten(const std::string& path, std::uint64_t length) noexcept {
  const Handle file(open_unfollowed(path, GENERIC_WRITE));
  return file && set_length(file.get(), length);
}

void File::remove(const std::string& path) noexcept {
  ::DeleteFileW(wide(path).c_str());
}

File::Opened::~Opened() {
  if (number != -1) ::CloseHandle(std::bit_cast<HANDLE>(number));
}

File::File(const std::string& path, Access access, std::uint64_t expected_length)
    : opened_(std::bit_cast<std::intptr_t>(open_for(path, access))) {
  if (opened_.number == -1) throw_file_error();
  if (length() != expected_length) throw std::system_error(ERROR_FILE_INVALID, std::system_category());
}

std::uint64_t File::length() const {
  const auto length = regular_length(std::bit_cast<HANDLE>(opened_.number));
  if (!length) throw std::system_error(ERROR_FILE_INVALID, std::system_category());
  return *length;
}

std::size_t File::read(std::uint64_t offset, char* into, std::size_t length) const noexcept {
  return read_at(std::bit_cast<HANDLE>(opened_.number), offset, {into, length}).value_or(0);
}

void File::write(std::uint64_t offset, std::string_view bytes) const {
  if (!write_at(std::bit_cast<HANDLE>(opened_.number), offset, bytes)) throw_file_error();
}

void File::truncate(std::uint64_t length) const noexcept {
  set_length(std::bit_cast<HANDLE>(opened_.number), length);
}

}  // namespace base
