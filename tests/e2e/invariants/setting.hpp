#pragma once

#include <cstdlib>
#include <string>

/// An environment variable by which a person asks for another run than the usual one.
inline std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value ? value : otherwise;
}
