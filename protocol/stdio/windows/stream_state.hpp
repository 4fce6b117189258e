#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "base/windows/handle.hpp"
#include "protocol/stdio/stream.hpp"

namespace mcp {

/// A client's pipes are synchronous, so they can be neither polled nor read in the background. A thread makes
/// the blocking calls, and this is what it shares with the event loop. Nothing waits for that thread, which a
/// stalled client can hold for ever.
struct Stream::State : std::enable_shared_from_this<State> {
  using Lock = std::unique_lock<std::mutex>;

  explicit State(int descriptor);

  /// Does nothing the second time. The caller holds `mutex`.
  void start_thread(void (State::*work)());
  void read_until_end();
  void write_until_end();
  void announce();
  [[nodiscard]] std::size_t unflushed() const { return bytes.size() + bytes_being_written; }

  base::Handle handle;
  DWORD type = FILE_TYPE_UNKNOWN;

  std::mutex mutex;
  std::condition_variable changed;
  /// Runs on the thread, with `mutex` held.
  std::function<void()> on_change;
  /// Read but not yet taken, or given but not yet being written.
  std::string bytes;
  std::size_t bytes_being_written = 0;
  bool is_output = false;
  bool has_thread = false;
  bool has_ended = false;
  bool is_abandoned = false;
  /// No event tells of a reader that has gone, so while this is set an idle writer keeps asking.
  bool looks_for_hang_up = false;
};

}  // namespace mcp
