#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "server/setup/replace/replacement.hpp"

namespace server::setup {

/// A Claude Code marketplace that has our plugin in it, made from the files that the executable carries.
class PluginFiles {
 public:
  /// The plugin starts this server.
  explicit PluginFiles(const Server& server);

  /// The version changes with any byte of the files, since Claude Code renews its copy only for a new
  /// version.
  [[nodiscard]] const std::string& version() const { return version_; }
  /// The server's options that the plugin can't work with, and so does not pass on.
  [[nodiscard]] const Words& left_out() const { return left_out_; }

  // These throw FileError.

  [[nodiscard]] bool are_in(const std::filesystem::path& folder) const;
  /// Also deletes the files that only another version has.
  void write_to(const std::filesystem::path& folder) const;

 private:
  /// Texts by relative path.
  std::map<std::string, std::string> files_;
  std::string version_;
  Words left_out_;
};

}  // namespace server::setup
