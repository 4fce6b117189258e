#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/windows/handle.hpp"

namespace shell_registry {

/// Reads a stream with blocking calls. It is for the helper processes, which have nothing else to do while
/// they wait.
class BlockingReader {
 public:
  explicit BlockingReader(HANDLE stream) : stream_(stream) {}

  // These return nothing if the stream ends first. What they return is valid until the next call.
  /// The next line, without its newline.
  std::optional<std::string_view> line();
  std::optional<std::string_view> bytes(std::size_t count);

 private:
  bool read_more();

  HANDLE stream_;
  std::string buffer_;
  /// How much of `buffer_` has been returned.
  std::size_t taken_ = 0;
};

/// Writes the bytes in one call, so that no other process's output can split them. False if the reader has
/// gone.
bool write_whole(HANDLE stream, std::string_view bytes);
bool write_mark(HANDLE stream, std::string_view nonce, std::string_view payload);

}  // namespace shell_registry
