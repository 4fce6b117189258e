#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace mcp {

/// Reads or else writes an inherited descriptor without ever blocking, and without O_NONBLOCK: that flag is
/// shared with whoever else holds the descriptor, and a killed process could not put it back.
class Stream {
 public:
  /// The descriptor stays the caller's. On Windows it is one of the C runtime's, whose text mode is ignored.
  explicit Stream(int descriptor);
  Stream(const Stream&) = delete;
  ~Stream();

  /// Both give the number of bytes moved, which is 0 if they would have blocked, or nothing at the stream's
  /// end.
  [[nodiscard]] std::optional<std::size_t> read_some(std::span<char> buffer) const;
  [[nodiscard]] std::optional<std::size_t> write_some(std::string_view bytes) const;

  /// Whether the system has all that `write_some` has taken, so that none is lost if this process ends.
  [[nodiscard]] bool is_flushed() const;
  /// An upper bound on the bytes that have been written but not read, even if the reader has gone since.
  /// Nothing if unread bytes were discarded with the reader and their number is unknown. Windows can't see
  /// into a pipe, so there whatever is flushed counts as read.
  [[nodiscard]] std::optional<std::size_t> unread_by_peer() const;
  /// Whether the other end has gone.
  [[nodiscard]] bool hung_up() const;

 private:
  friend class StreamEvents;
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace mcp
