#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace shell_registry {

/// The folder and the budget that one shell's spool files share.
struct Disk {
  static constexpr std::uint64_t block = 4096;
  static constexpr std::uint64_t cost(std::uint64_t length) { return (length + block - 1) / block * block; }

  /// Drops commands older than `command_id` until `bytes` more fit. Returns how many still don't.
  [[nodiscard]] std::uint64_t make_room(int command_id, std::uint64_t bytes) const;

  std::function<std::filesystem::path()> folder;
  /// Drops the oldest output that has files and is older than `command_id`. False if there is none.
  std::function<bool(int command_id)> drop_before;
  std::uint64_t limit = 0;
  std::uint64_t used = 0;
};

/// A private file that is made on the first write, counts against the budget, and goes with its owner.
class SpoolFile {
 public:
  SpoolFile(std::shared_ptr<Disk> disk, int command_id) : disk_(std::move(disk)), command_id_(command_id) {}
  SpoolFile(const SpoolFile&) = delete;
  SpoolFile& operator=(const SpoolFile&) = delete;
  ~SpoolFile() { remove(); }

  /// Throws std::system_error.
  void write(std::uint64_t offset, std::string_view bytes);
  /// Throws std::system_error if the file is not as it was left.
  [[nodiscard]] base::File open(base::File::Access access) const;
  void shorten(std::uint64_t length);
  void remove();

  /// Empty while there is no file.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Whether someone else has deleted or changed it.
  [[nodiscard]] bool disturbed() const;
  /// What growing to `length` would add to the disk's use.
  [[nodiscard]] std::uint64_t growth(std::uint64_t length) const;

 private:
  void account(std::uint64_t length);

  std::shared_ptr<Disk> disk_;
  int command_id_;
  std::string path_;
  std::uint64_t length_ = 0;
};

}  // namespace shell_registry
