#pragma once

// A read-only mount does not keep a program from connecting to a Unix socket on it, and a seccomp filter
// can't read an address. So the filter stops each `connect`, and we make the call on the program's own
// socket, with a copy of the address that the program can't change after it has been checked.

#include <cstdint>
#include <vector>

#include "base/posix/descriptor.hpp"

namespace shell_registry {

/// Which Unix sockets an isolated shell may connect to.
struct SocketRules {
  /// The shell's root directory.
  base::Descriptor root;
  /// The ids of the mounts on which only isolated shells make files.
  std::vector<std::uint64_t> own_mounts;
  /// Abstract sockets belong to a network, so in one of its own they are all the shells' own.
  bool own_network = false;
};

/// Answers the calls that wait on `listener`, which is from SyscallFilter. That takes a thread, which shares
/// nothing with the rest of the server, and ends with the last process under the filter.
/// Throws std::system_error.
void start_connect_broker(base::Descriptor listener, SocketRules rules);

}  // namespace shell_registry
