#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace base {

/// A file of ours in a folder that commands can reach, so that anything may have taken its place. Links are
/// not followed, and nothing blocks. It can be removed while it is open. Failures throw std::system_error
/// unless it says otherwise.
class File {
 public:
  /// `create` writes a new private file, and fails with `std::errc::file_exists` if the name is taken.
  enum class Access { read, write, create };

  /// Makes an empty private file, with random letters between `prefix` and `suffix`, and returns its path.
  static std::string create(const std::filesystem::path& folder, const std::string& prefix,
                            std::string_view suffix);
  /// Nothing unless it is a regular file.
  static std::optional<std::uint64_t> length_of(const std::string& path) noexcept;
  /// Nothing unless it is a regular file of at most `max_bytes` that can be read.
  static std::optional<std::string> contents_of(const std::string& path, std::uint64_t max_bytes);
  static bool shorten(const std::string& path, std::uint64_t length) noexcept;
  static void remove(const std::string& path) noexcept;

  /// Opens the file, and fails unless it still has `expected_length`.
  File(const std::string& path, Access access, std::uint64_t expected_length);

  [[nodiscard]] std::uint64_t length() const;
  /// Returns how many bytes there were.
  std::size_t read(std::uint64_t offset, char* into, std::size_t length) const noexcept;
  void write(std::uint64_t offset, std::string_view bytes) const;
  /// A failure is ignored.
  void truncate(std::uint64_t length) const noexcept;

 private:
  /// Owns a descriptor, or on Windows a handle. Both systems say -1 for none.
  struct Opened {
    explicit Opened(std::intptr_t opened) : number(opened) {}
    Opened(Opened&& other) noexcept : number(std::exchange(other.number, -1)) {}
    Opened& operator=(Opened other) noexcept {
      std::swap(number, other.number);
      return *this;
    }
    ~Opened();

    std::intptr_t number;
  };

  Opened opened_;
};

}  // namespace base
