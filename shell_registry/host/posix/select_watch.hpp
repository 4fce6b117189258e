#pragma once

#include <array>
#include <functional>
#include <thread>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/posix/watched_descriptor.hpp"

namespace shell_registry {

/// Waits for a descriptor with `select`, on a thread of its own.
///
/// On macOS a FIFO holds 8 KB, and tells kqueue and `poll` of a write only when that has returned. A longer
/// write would wait for the loop to read, and the loop for the write. `select` sees the first byte.
class SelectWatch {
 public:
  /// `subject` must stay open for as long as this lives. Throws std::system_error.
  SelectWatch(AsioLoop& loop, int subject);
  SelectWatch(const SelectWatch&) = delete;
  ~SelectWatch();

  /// One wait at a time.
  void when_readable(std::function<void()> then);

 private:
  SelectWatch(AsioLoop& loop, int subject, std::array<base::Descriptor, 2> sockets);
  void await_answer(std::function<void()> then);

  /// The loop sends a byte to ask, and the thread sends it back when the subject is readable.
  WatchedDescriptor loop_end_;
  base::Descriptor thread_end_;
  std::thread thread_;
};

}  // namespace shell_registry
