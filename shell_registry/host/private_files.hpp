#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace shell_registry {

/// The server's own folders, which only this user can enter.
class PrivateFiles {
 public:
  /// Makes the folder, again if it was deleted. `name` is a relative path. Throws std::system_error.
  virtual std::filesystem::path folder(const std::filesystem::path& name) = 0;
  /// Does not block. `done`, if set, runs later, when the folder is gone.
  virtual void remove_folder(const std::string& name, std::function<void()> done) = 0;
  /// Has a file removed when this process ends, however it does.
  virtual void remove_at_exit(const std::filesystem::path& path) = 0;

 protected:
  ~PrivateFiles() = default;
};

}  // namespace shell_registry
