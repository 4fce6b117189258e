#pragma once

#include <cstddef>

namespace server::limits {

/// A reply holds the output and the screen twice, at up to four bytes a character. This and
/// `max_offered_size` keep it under the protocol's limit.
inline constexpr std::size_t output_chars = 1'000'000;

/// How much of a running command a list of shells shows.
inline constexpr std::size_t listed_command_bytes = 500;
inline constexpr std::size_t manifest_bytes = std::size_t{1} << 20;

/// Past either, a command is not judged, and counts as destructive.
inline constexpr int command_nesting = 32;
inline constexpr std::size_t command_words = 100'000;

}  // namespace server::limits
