#pragma once

#include <cstddef>
#include <string_view>

#include "shell_registry/terminal/size.hpp"

/// Estimates of what emulation costs. The unit is the erasing of one cell, which takes a few nanoseconds.
namespace shell_registry::effort {

inline constexpr std::size_t of_character = 12;
/// About a millisecond's work.
inline constexpr std::size_t slice = 300'000;

/// The length of the first slice of `bytes`, which is 0 only if they are empty. While the screen
/// `defers_text`, text and colours cost nothing, because most of them are never emulated.
std::size_t affordable_length(std::string_view bytes, Size size, bool defers_text);

}  // namespace shell_registry::effort
