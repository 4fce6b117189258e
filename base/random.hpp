#pragma once

#include <cstddef>
#include <random>
#include <string>

namespace base {

/// Digits that nobody can guess. By default they are 128 bits in hexadecimal.
inline std::string random_digits(std::size_t count = 32, int radix = 16) {
  std::random_device source;
  std::string digits(count, '0');
  for (char& digit : digits) digit = "0123456789abcdef"[source() % radix];
  return digits;
}

}  // namespace base
