#pragma once

// The files that the file helper works on. Failures throw std::system_error, or a `FileRefusal`.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "base/windows/handle.hpp"

namespace shell_registry {

/// The fields of the mark F in files/helper.sh.
struct FileRefusal {
  std::string cause;
  std::string detail;
};

/// A regular file. Others may go on using it.
class UserFile {
 public:
  static constexpr std::uint64_t whole = std::numeric_limits<std::uint64_t>::max();

  /// Refuses a folder, and a device such as NUL or a pipe.
  static void require_regular(const std::filesystem::path& path);

  explicit UserFile(const std::filesystem::path& path, DWORD access = GENERIC_READ);
  explicit UserFile(base::Handle handle) : handle_(std::move(handle)) {}

  [[nodiscard]] HANDLE get() const { return handle_.get(); }
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] bool has_other_links() const;
  /// Passes up to `length` bytes to `take`, in pieces.
  void read(std::uint64_t offset, std::uint64_t length,
            const std::function<void(std::string_view)>& take) const;
  [[nodiscard]] std::string checksum(std::uint64_t length = whole) const;
  void append(std::string_view bytes) const;
  void overwrite_with(const UserFile& other) const;

 private:
  base::Handle handle_;
};

/// New content for a file, which stays as it is until `commit`.
class Replacement {
 public:
  /// Makes the folders that are missing. `name` is for the temporary file.
  Replacement(const std::filesystem::path& target, const std::string& name);

  [[nodiscard]] const UserFile& content() const { return *content_; }
  void commit();

 private:
  [[nodiscard]] std::filesystem::path backup_path() const { return temporary_.native() + L".old"; }
  [[nodiscard]] DWORD replace_file() const;
  void overwrite_in_place();

  /// Links have been followed, so that they stay links.
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::optional<UserFile> content_;
};

}  // namespace shell_registry
