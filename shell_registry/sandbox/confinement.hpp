#pragma once

// How the host confines shells. sandbox/linux/ and sandbox/darwin/ implement it.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include <sys/stat.h>

#include "shell_registry/config.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"

namespace shell_registry {

class AsioLoop;

/// What confines one shell. This class itself confines nothing, and shows the files as they are.
class Confinement : public ShellSandbox {
 public:
  /// Starts the shell as `spawn_on_terminal` does, and returns its pid. Throws std::system_error.
  virtual int start(const Launch& launch, int terminal, int control);
  /// If the shell is not our child, a socket to its parent, and otherwise -1. The parent writes the shell's
  /// exit code there as one byte. It keeps the shell's pid from being used again until the socket closes.
  [[nodiscard]] virtual int keeper() const { return -1; }
  /// A socket that must stay open for the shell's processes to live, or -1.
  [[nodiscard]] virtual int lifeline() const { return keeper(); }
  /// The number by which the shell knows one of its processes.
  [[nodiscard]] virtual int pid_inside(int pid) const { return pid; }

  /// Call this first in the forked child. To enter a PID namespace, it may end this process and return in a
  /// new child of the same parent.
  [[nodiscard]] virtual bool move_in() const { return true; }
  /// Confines the calling process and all it starts, for good. Call it once, between fork and exec.
  [[nodiscard]] virtual bool enter() const { return true; }
  /// Call this in the parent, after its child `shell` has entered. Throws std::system_error.
  virtual void supervise(int /*shell*/) {}
  /// Call this before the shell is given a step. If it returns false, it has killed the shell.
  [[nodiscard]] virtual bool renew() { return true; }
  /// See `ShellProcess::is_sandbox_intact`.
  [[nodiscard]] virtual bool is_intact() const { return true; }

  /// A path by which this process reaches the shell's root directory. Empty if that is ours.
  [[nodiscard]] virtual std::string root_path() const { return ""; }
  /// Whether the shell sees a file that we have just made.
  [[nodiscard]] virtual bool shows(const std::filesystem::path& /*path*/) const { return true; }
  /// What the shell finds at an absolute path.
  [[nodiscard]] virtual std::optional<struct stat> find_file(const std::string& path) const {
    struct stat file{};
    return ::stat(path.c_str(), &file) == 0 ? std::optional(file) : std::nullopt;
  }
};

/// Makes the confinements of one server's shells.
class Confiner {
 public:
  virtual ~Confiner() = default;

  /// Never null. The confiner must outlive the result. Adds the variables and folders that the sandbox
  /// provides to `launch`. Throws std::system_error if the system can't give what `launch` asks for.
  virtual std::unique_ptr<Confinement> confinement_for(Launch& launch) = 0;
  /// Whether the latest isolated shell could enter this folder. The server can't check that itself for a
  /// folder in the shells' own /tmp.
  [[nodiscard]] virtual bool can_enter(const std::filesystem::path& folder) const = 0;
};

std::unique_ptr<Confiner> make_confiner(AsioLoop& loop, PrivateFiles& files);

/// Tries the sandbox out. Throws std::system_error, which says what is missing, if this machine can't give
/// it.
void require_sandbox(const Sandbox& sandbox);

}  // namespace shell_registry
