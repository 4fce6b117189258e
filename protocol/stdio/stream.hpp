#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/posix/descriptor.hpp"

namespace mcp {

/// Reads or writes an inherited descriptor without ever blocking, and without O_NONBLOCK: that flag is shared
/// with whoever else holds the descriptor, and a killed process could not put it back.
class Stream {
 public:
  /// The descriptor stays the caller's.
  explicit Stream(int descriptor);

  /// Both give the number of bytes moved, which is 0 if they would have blocked, or nothing at the stream's
  /// end.
  [[nodiscard]] std::optional<std::size_t> read_some(std::span<char> buffer) const;
  [[nodiscard]] std::optional<std::size_t> write_some(std::string_view bytes) const;

  /// At least as many bytes as have been written but not read, even if the other end has gone since. Nothing
  /// if it took some away with it, and there is no telling how many.
  [[nodiscard]] std::optional<std::size_t> unread_by_peer() const;
  /// Whether the other end has gone.
  [[nodiscard]] bool hung_up() const;
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  enum class Kind { socket, file, own_terminal, pipe };

  [[nodiscard]] int ready_for(short events) const;

  int descriptor_;
  /// The same terminal, opened anew.
  base::Descriptor own_terminal_;
  Kind kind_ = Kind::pipe;
};

}  // namespace mcp
