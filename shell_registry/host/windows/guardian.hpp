#pragma once

#include <filesystem>

#include "base/windows/process.hpp"

namespace shell_registry {

/// A process that removes our files once we have gone, however we do. Job objects see to our processes.
class FileGuardian {
 public:
  FileGuardian() = default;
  FileGuardian(const FileGuardian&) = delete;
  /// Waits a moment for the removal, which then goes on without us.
  ~FileGuardian();

  /// Adds a file or a whole folder. The first call starts the process. Throws std::system_error.
  void add(const std::filesystem::path& path);

 private:
  base::Handle paths_;
  base::Process process_;
};

}  // namespace shell_registry
