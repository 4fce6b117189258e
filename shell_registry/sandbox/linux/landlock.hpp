#pragma once

#include <filesystem>
#include <vector>

#include "base/posix/descriptor.hpp"

namespace shell_registry {

/// A Landlock rule set that allows writing only in some folders and to the devices that programs need.
class WriteRules {
 public:
  /// Whom a confined process may signal. Its own are those that descend from the same `enforce`.
  enum class Signals { any, own_processes };

  /// Throws std::system_error if the kernel's Landlock is missing or too old, or a folder can't be opened.
  explicit WriteRules(const std::vector<std::filesystem::path>& folders, Signals signals = Signals::any);

  /// Binds the calling process and all it starts, for good. Safe between fork and exec.
  [[nodiscard]] bool enforce() const;

 private:
  base::Descriptor rules_;
};

}  // namespace shell_registry
