#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.hpp"

namespace shell_registry {

/// What one cmd.exe passes on to the next.
struct PromptState {
  /// This process's.
  static PromptState current();
  /// What `report_prompt_state` has written there. The file is removed. Nothing if it is not whole.
  static std::optional<PromptState> take_report(const std::filesystem::path& file);

  void set(const std::string& name, const std::optional<std::string>& value);
  /// As `ShellState::parse` reads it.
  [[nodiscard]] std::string listing() const;

  /// With the hidden ones, such as `=D:`, in which cmd.exe keeps each drive's directory.
  base::Environment variables;
  std::string directory;
  /// What `popd` would return to, the latest first.
  std::vector<std::string> stack;
  int error_level = 0;
};

}  // namespace shell_registry
