#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "shell_registry/errors.hpp"

namespace shell_registry {

/// Four times the longest path that Linux takes. A longer one is not even parsed, since parsing takes a
/// hundred times its size in memory.
inline constexpr std::size_t max_path_bytes = 16 << 10;

/// Refuses a name that no machine's directory can have.
inline std::optional<error::BadDirectory> check_directory_name(const std::string& asked) {
  using enum error::BadDirectory::Cause;
  if (asked.size() > max_path_bytes)
    return error::BadDirectory{asked, system, make_error_code(std::errc::filename_too_long)};
  if (asked.find('\0') != std::string::npos) return error::BadDirectory{asked, nul_byte};
  return std::nullopt;
}

/// Where `cd asked` leads from `base`, by the names alone.
inline std::string absolute_directory(const std::filesystem::path& asked, const std::filesystem::path& base) {
  const auto normal = (base / asked).lexically_normal();
  return (normal.has_filename() ? normal : normal.parent_path()).generic_string();
}

}  // namespace shell_registry
