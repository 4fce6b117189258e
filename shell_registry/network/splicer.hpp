#pragma once

#include <array>
#include <memory>
#include <string>

#include "base/posix/descriptor.hpp"
#include "shell_registry/network/loop.hpp"

namespace shell_registry::network {

/// Moves bytes from one socket to another without copying them, where the system can. That is Linux, through
/// a pipe. The pipe is empty between calls, so that all of a thread's connections can share it.
class Splicer {
 public:
  /// This thread's splicer. Its pipe is closed when the last user lets go.
  static std::shared_ptr<Splicer> shared();

  /// As `from.receive()`, but leaves out the bytes that it has already sent to `to`, which may be all or
  /// none.
  Socket::Received forward(Socket& from, Socket& to);

 private:
  std::array<base::Descriptor, 2> pipe_;
  std::string unsent_;
};

}  // namespace shell_registry::network
