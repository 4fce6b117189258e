#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

namespace base {

/// As `rfind`, but many times faster where the C library has `memrchr`, which macOS's does not.
inline std::size_t find_last(std::string_view bytes, char wanted) {
#ifdef __APPLE__
  return bytes.rfind(wanted);
#else
  const auto* found = static_cast<const char*>(memrchr(bytes.data(), wanted, bytes.size()));
  return found != nullptr ? static_cast<std::size_t>(found - bytes.data()) : std::string_view::npos;
#endif
}

}  // namespace base
