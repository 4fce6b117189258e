#pragma once

#include <filesystem>
#include <string>

namespace shell_registry {

/// Where `cd asked` leads from `base`, by the names alone.
inline std::string absolute_directory(const std::filesystem::path& asked, const std::filesystem::path& base) {
  const auto normal = (base / asked).lexically_normal();
  return (normal.has_filename() ? normal : normal.parent_path()).generic_string();
}

}  // namespace shell_registry
