#include "shell_registry/host/windows/blocking_stream.hpp"

#include <array>
#include <utility>

namespace shell_registry {

bool BlockingReader::read_more() {
  buffer_.erase(0, std::exchange(taken_, 0));
  std::array<char, std::size_t{64} << 10> piece;
  DWORD count = 0;
  if (::ReadFile(stream_, piece.data(), piece.size(), &count, nullptr) == FALSE) return false;
  buffer_.append(piece.data(), count);
  return true;
}

std::optional<std::string_view> BlockingReader::line() {
  for (std::size_t searched = 0;;) {
    if (const auto end = buffer_.find('\n', taken_ + searched); end != std::string::npos) {
      const std::size_t start = std::exchange(taken_, end + 1);
      return std::string_view(buffer_).substr(start, end - start);
    }
    searched = buffer_.size() - taken_;
    if (!read_more()) return std::nullopt;
  }
}

std::optional<std::string_view> BlockingReader::bytes(std::size_t count) {
  while (buffer_.size() - taken_ < count) {
    if (!read_more()) return std::nullopt;
  }
  return std::string_view(buffer_).substr(std::exchange(taken_, taken_ + count), count);
}

bool write_whole(HANDLE stream, std::string_view bytes) {
  DWORD count = 0;
  return ::WriteFile(stream, bytes.data(), bytes.size(), &count, nullptr) != FALSE;
}

bool write_mark(HANDLE stream, std::string_view nonce, std::string_view payload) {
  return write_whole(stream, std::string("\033]").append(nonce).append(";").append(payload).append("\a"));
}

}  // namespace shell_registry
