#pragma once

#include <string>

namespace mcp {

/// 128 random bits in hexadecimal, for a handle that the client holds and must not be able to guess.
std::string random_token();

}  // namespace mcp
