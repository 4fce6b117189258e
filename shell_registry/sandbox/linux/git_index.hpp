#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace shell_registry {

/// What git's index says of the files at or below one place. The format is that of gitformat-index(5). An
/// index that is split, or can't be read, tracks nothing.
class GitIndex {
 public:
  /// `place` has no links before its last name.
  explicit GitIndex(const std::filesystem::path& place);

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] bool tracks(const std::filesystem::path& file) const { return entries_.contains(file); }
  /// Whether index.lock exists. git writes the files first, and holds that lock until it has written the
  /// index too.
  [[nodiscard]] bool is_locked() const;
  /// Whether the file is as the index has it, and git had that content before the file was written.
  [[nodiscard]] bool has_checked_out(const std::filesystem::path& file) const;

 private:
  struct Entry {
    std::chrono::nanoseconds changed;
    /// The low 32 bits of the file's inode number.
    std::uint32_t inode;
    /// In hexadecimal.
    std::string object;
  };

  void parse(std::string_view index, std::size_t hash_bytes, const std::filesystem::path& tree,
             const std::filesystem::path& place);

  std::filesystem::path git_;
  std::filesystem::path common_;
  std::map<std::filesystem::path, Entry> entries_;
};

}  // namespace shell_registry
