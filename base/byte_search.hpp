#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

namespace base {

/// As `find`, but many times faster where the C library has `memmem`.
inline std::size_t find_first(std::string_view bytes, std::string_view wanted) {
#ifdef _WIN32
  return bytes.find(wanted);
#else
  const auto* found =
      static_cast<const char*>(memmem(bytes.data(), bytes.size(), wanted.data(), wanted.size()));
  return found != nullptr ? static_cast<std::size_t>(found - bytes.data()) : std::string_view::npos;
#endif
}

/// As `rfind`, but many times faster where the C library has `memrchr`.
inline std::size_t find_last(std::string_view bytes, char wanted) {
#ifndef __linux__
  return bytes.rfind(wanted);
#else
  const auto* found = static_cast<const char*>(memrchr(bytes.data(), wanted, bytes.size()));
  return found != nullptr ? static_cast<std::size_t>(found - bytes.data()) : std::string_view::npos;
#endif
}

}  // namespace base
