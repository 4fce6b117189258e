#pragma once

#include <filesystem>

#include "base/environment.hpp"
#include "base/this_system.hpp"

namespace server::setup {

/// Where a system keeps a user's settings. Every result is absolute.
struct UserFolders {
  /// The folder that a variable names, unless that is unset or empty.
  [[nodiscard]] std::filesystem::path named_by(const char* variable,
                                               const std::filesystem::path& fallback) const;
  /// For programs that follow the XDG convention on every system, as OpenCode does.
  [[nodiscard]] std::filesystem::path xdg_config() const;
  /// For desktop programs, such as VS Code.
  [[nodiscard]] std::filesystem::path desktop_settings() const;
  /// This one looks at which files there are.
  [[nodiscard]] std::filesystem::path claude_desktop() const;

  base::System system = base::this_system;
  base::Environment variables = base::environment();
  std::filesystem::path home = std::filesystem::absolute(base::home_folder());
};

inline constexpr const char* claude_desktop_file = "claude_desktop_config.json";

}  // namespace server::setup
