#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "guides/runner/client/process.hpp"

namespace guide {

/// A home, a workspace and a TMPDIR, side by side in a fresh folder that goes when this object does.
/// Declare it before the processes that use it.
struct Scratch {
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  /// How to start `command` in the workspace, with `environment`.
  [[nodiscard]] Launch launch(std::vector<std::string> command) const;
  /// Hands the folders and all that is in them to another user. Needs root.
  void give_to(User user) const;

  const std::filesystem::path root;
  const std::filesystem::path home = root / "home";
  const std::filesystem::path work = root / "work";
  const std::filesystem::path tmp = root / "tmp";
  /// HOME, TMPDIR, a standard PATH and SHELL=/bin/bash, which is about what MCP clients pass on;
  /// PowerShell's telemetry switched off; and the sanitizers' options, if this process has any.
  Environment environment;
};

/// Both throw std::system_error, naming the file. Writing makes missing folders.
[[nodiscard]] std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view content);

}  // namespace guide
