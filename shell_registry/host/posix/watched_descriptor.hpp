#pragma once

#include <functional>
#include <memory>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/local/asio_loop.hpp"

namespace shell_registry {

/// A descriptor that the loop can wait for. Destroying it closes the descriptor and calls its waits off.
class WatchedDescriptor {
 public:
  /// Throws std::system_error.
  WatchedDescriptor(AsioLoop& loop, base::Descriptor descriptor);

  [[nodiscard]] int get() const { return fd_; }
  void when_readable(std::function<void()> then);
  void when_writable(std::function<void()> then);

 private:
  struct Stream;

  int fd_;
  std::shared_ptr<Stream> stream_;
};

}  // namespace shell_registry
