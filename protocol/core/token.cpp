#include "protocol/core/token.hpp"

#include <random>

namespace mcp {

std::string random_token() {
  std::random_device source("/dev/urandom");
  std::string token(32, '0');
  for (char& digit : token) digit = "0123456789abcdef"[source() % 16];
  return token;
}

}  // namespace mcp
