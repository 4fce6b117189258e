#pragma once

#include <cstdlib>
#include <string>

/// Reads an environment variable that changes a run, such as its seed. Returns `otherwise` if it is unset.
inline std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value ? value : otherwise;
}
