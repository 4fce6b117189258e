#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/log.hpp"
#include "shell_registry/registry.hpp"

namespace server {

/// The workspace folders: those that the person chose, else the client's roots, else the folder that
/// its calls name, else the current directory.
class Workspace {
 public:
  using Folders = std::vector<std::filesystem::path>;

  /// Throws std::runtime_error if the registry refuses folders that the person chose. If `directory` is
  /// given, it is used in place of the current directory, as for a session's client.
  Workspace(shell_registry::Registry& registry, const Folders& chosen, Log& log,
            const std::filesystem::path& directory = {});

  [[nodiscard]] bool follows_roots() const { return follows_roots_; }
  /// Makes the client's roots the workspace. Those that are no directory here are skipped, since the client
  /// may be on another machine.
  void adopt(const Folders& roots);
  /// Takes this folder in place of the current directory.
  void fall_back_on(const std::filesystem::path& folder);

  /// Never empty.
  [[nodiscard]] const Folders& folders() const { return folders_; }
  /// Why no shell may be opened: the registry has refused the client's roots, or without any, the current
  /// directory.
  [[nodiscard]] const std::optional<std::string>& refusal() const { return refusal_; }

 private:
  void refuse(const std::string& situation, const shell_registry::Error& error,
              spdlog::level::level_enum level);

  shell_registry::Registry& registry_;
  Log& log_;
  bool follows_roots_;
  Folders initial_;
  Folders roots_;
  Folders folders_;
  std::optional<std::string> refusal_;
};

}  // namespace server
