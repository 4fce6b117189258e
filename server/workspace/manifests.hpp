#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace server {

struct Project {
  std::filesystem::path manifest;
  std::optional<std::string> name;
  std::optional<std::string> version;
  /// Why the manifest could not be read.
  std::optional<std::string> error;
};

/// One for each manifest at the top of `folder`.
std::vector<Project> find_projects(const std::filesystem::path& folder);

}  // namespace server
