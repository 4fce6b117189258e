#pragma once

// bubblewrap makes the namespaces, but does not start the shell: it would stay between us as the parent and
// the session's leader. It runs a placeholder, whose namespaces we keep open for the shell to join.

#include <filesystem>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "shell_registry/sandbox/paths.hpp"
#include "shell_registry/sandbox/view.hpp"

namespace shell_registry {

struct MountNamespace {
  /// Whether a process in it finds anything at this absolute path. If not, `errno` says why.
  [[nodiscard]] bool shows(const std::filesystem::path& path) const;
  /// Moves the calling process into this namespace. It must have joined the shared namespaces first. Safe
  /// between fork and exec.
  [[nodiscard]] bool join() const;

  base::Descriptor handle;
  /// The namespace's root directory, through which the server sees the files as a shell does.
  base::Descriptor root;
};

/// The namespaces that all isolated shells of a server share. Failures throw std::system_error.
class SharedNamespaces {
 public:
  /// Uses the first bwrap in PATH that no command could have put there by writing in `writable`.
  explicit SharedNamespaces(const Paths& writable);

  /// Makes the mounts for a shell that can write in `writable`. It takes a few milliseconds, and gives up
  /// after 5 s.
  [[nodiscard]] MountNamespace make_mount_namespace(const std::vector<Mount>& mounts,
                                                    const Paths& writable) const;

  /// Moves the calling process into these namespaces, where it has every capability. Safe between fork and
  /// exec.
  [[nodiscard]] bool join(bool own_network) const;

 private:
  std::filesystem::path bwrap_;
  base::Descriptor user_;
  base::Descriptor network_;
  base::Descriptor ipc_;
};

}  // namespace shell_registry
