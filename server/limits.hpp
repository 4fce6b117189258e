#pragma once

#include <chrono>
#include <cstddef>

namespace server::limits {

/// A reply holds the output and the screen twice, at up to four bytes a character. This and
/// `max_offered_size` keep it under the protocol's limit.
inline constexpr std::size_t output_chars = 1'000'000;

/// With --brief, the default limit on a result's output.
inline constexpr std::size_t brief_output_chars = 10'000;
/// With --brief, the shells of which the server remembers what it has said.
inline constexpr std::size_t remembered_shells = 32;
/// And the hints, some of which name a shell.
inline constexpr std::size_t remembered_hints = 256;

/// The conversations that one client may name, and the length of a name.
inline constexpr std::size_t conversations = 10'000;
inline constexpr std::size_t conversation_name_bytes = 1000;

/// How much of a running command a list of shells shows.
inline constexpr std::size_t listed_command_bytes = 500;
inline constexpr std::size_t manifest_bytes = std::size_t{1} << 20;

/// What a task's wait allows, beyond its timeout, for a shell to start and for a command to stop.
inline constexpr std::chrono::minutes task_margin{1};

/// Past either, a command is not judged, and counts as destructive.
inline constexpr int command_nesting = 32;
inline constexpr std::size_t command_words = 100'000;
/// How much the placeholders in one argument may stand for.
inline constexpr std::size_t restored_bytes = std::size_t{16} << 20;

}  // namespace server::limits
