#pragma once

#include <vector>

#include <linux/filter.h>

namespace shell_registry {

/// A seccomp filter for the ways out that no namespace or Landlock rule closes.
class SyscallFilter {
 public:
  /// Whether programs may use the kernel's keyrings, which hold credentials.
  enum class Keyrings { open, absent };

  /// Whether `connect` calls can be handed to a broker here. They can't if another program holds the one
  /// listener that a process may have, as WSL's mirrored networking does, or if we may not look into our own
  /// children, as in most containers. The filter then refuses to open any Unix socket.
  static bool can_broker();

  /// Throws std::system_error on a processor for which there is no filter.
  explicit SyscallFilter(Keyrings keyrings) : SyscallFilter(keyrings, can_broker()) {}

  /// Binds the calling process and all it starts, for good. If there is to be a broker, this sends its
  /// listener on `socket`, with a NUL. Safe between fork and exec.
  [[nodiscard]] bool enforce(int socket) const;

 private:
  SyscallFilter(Keyrings keyrings, bool has_broker);

  bool has_broker_;
  std::vector<sock_filter> program_;
};

}  // namespace shell_registry
