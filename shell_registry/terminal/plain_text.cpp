#include "shell_registry/terminal/plain_text.hpp"

#include <cstdint>

namespace shell_registry {
namespace {

/// A fixed length is what GCC needs to vectorise the test at -O2.
constexpr std::size_t clean_stride = 128;

/// How many bytes, in whole strides, can be copied without parsing them.
std::size_t clean_length(std::string_view bytes) {
  std::size_t length = 0;
  for (; length + clean_stride <= bytes.size(); length += clean_stride) {
    std::uint8_t special = 0;
    for (std::size_t at = 0; at < clean_stride; ++at) {
      // Bytes outside ASCII are negative here.
      const auto byte = static_cast<std::int8_t>(bytes[length + at]);
      special |= byte <= '\a' ? 1 : 0;
      special |= byte == '\x1b' ? 1 : 0;
    }
    if (special != 0) break;
  }
  return length;
}

}  // namespace

void PlainText::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t clean = parser_.idle() ? clean_length(bytes) : 0;
    settled_ += bytes.substr(0, clean);
    const std::string_view parsed = bytes.substr(clean, clean_stride);
    parser_.feed(parsed, *this);
    bytes.remove_prefix(clean + parsed.size());
  }
}

}  // namespace shell_registry
