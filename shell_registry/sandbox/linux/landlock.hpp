#pragma once

#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "shell_registry/sandbox/confinement.hpp"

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

/// Confines a shell's writes, and nothing else.
class WriteConfinement final : public Confinement {
 public:
  explicit WriteConfinement(const Folders& writable) : rules_(std::in_place, writable) {}

  [[nodiscard]] bool enter() const override { return rules_->enforce(); }
  void supervise(int /*shell*/) override { rules_.reset(); }

 private:
  std::optional<WriteRules> rules_;
};

}  // namespace shell_registry
