// What a far side prints, through the link, the driver and the saved state.

#include <cstdint>

#include "tests/unit/shell_registry/fakes/hostile_far_side.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t length) {
  shell_registry::testing::play_hostile_far_side({reinterpret_cast<const char*>(data), length});
  return 0;
}
