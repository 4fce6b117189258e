#pragma once

#include "base/posix/descriptor.hpp"
#include "shell_registry/sandbox/linux/bubblewrap.hpp"

namespace shell_registry {

/// Process 1 of the PID namespace that a server's isolated shells share. Commands can't signal it. It reaps
/// their orphans. It also opens sockets in their network for the server, which can't enter a user namespace
/// because it has threads.
class NamespaceInit {
 public:
  /// Throws std::system_error.
  explicit NamespaceInit(const SharedNamespaces& shared);

  /// When the last copy of this socket closes, the process exits, and Linux kills the rest of the namespace.
  [[nodiscard]] int lifeline() const { return socket_.get(); }
  [[nodiscard]] bool is_alive() const;

  /// Call this in a child that has joined the shared namespaces. It ends that process, and returns in a new
  /// one that is in the PID namespace and has the same parent. The new pid is first sent on `socket`.
  /// Safe between fork and exec.
  [[nodiscard]] bool continue_inside(int socket) const;

  /// An unconnected TCP socket in the shells' network. Empty if there is none within a second.
  [[nodiscard]] base::Descriptor open_socket(int family) const;

 private:
  base::Descriptor socket_;
  base::Descriptor pid_namespace_;
};

}  // namespace shell_registry
